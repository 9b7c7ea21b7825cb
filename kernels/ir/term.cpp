#include "ir/term.hpp"
#include "ir/types.hpp"
#include "ir/views.hpp"

#include <tilia/detail/numbers.hpp>

namespace tilia::detail {
namespace {

template <class... Terms>
term applied_in(const operation& op, arithmetic numbers, Terms... operands) {
  extent size{1, 1};
  ((size = count_of(operands.size()) != 1 ? operands.size() : size), ...);
  for (node* operand : {&operands.root()...})
    if (op.core == nullptr && count_of(operand->values.size) == 1 && count_of(size) != 1)
      take_slice(*operand, {size, {}, {}, {}});
  return term(op, numbers, std::move(operands)...);
}

template <class... Terms> term applied(const operation& op, term first, Terms... others) {
  const arithmetic numbers = first.numbers();
  return applied_in(op, numbers, std::move(first), std::move(others)...);
}

term applied_to_both(const operation& op, term a, term b) {
  const bool is_wide =
      real_type(a.type()) == element_type::float64 || real_type(b.type()) == element_type::float64;
  const element_type type = floating_type(is_wide ? element_type::float64 : element_type::float32,
                                          std::max(parts_of(a.type()), parts_of(b.type())));
  return applied_in(op, {type}, std::move(a), std::move(b));
}

} // namespace

term operator+(term a, term b) { return applied(op::add, std::move(a), std::move(b)); }
term operator-(term a, term b) { return applied(op::subtract, std::move(a), std::move(b)); }
term element_prod(term a, term b) { return applied(op::multiply, std::move(a), std::move(b)); }
term element_div(term a, term b) { return applied(op::divide, std::move(a), std::move(b)); }
term prod(term a, term b) { return applied(op::product, std::move(a), std::move(b)); }

term operator*(term a, term b) { return applied_to_both(op::multiply, std::move(a), std::move(b)); }
term operator/(term a, term b) { return applied_to_both(op::divide, std::move(a), std::move(b)); }
term operator*(double a, term b) {
  term factor = number_term(real_type(b.type()), a);
  return std::move(factor) * std::move(b);
}
term operator-(term a) { return applied(op::negate, std::move(a)); }

term operator<(term a, term b) { return applied_to_both(op::less, std::move(a), std::move(b)); }
term is_nonzero(term a) {
  term zero = number_term(a.type(), 0);
  return applied(op::not_equal, std::move(a), std::move(zero));
}
term element_is_finite(term a) { return applied(op::is_finite, std::move(a)); }

term element_abs(term a) { return applied(op::abs, std::move(a)); }
term element_sqrt(term a) { return applied(op::sqrt, std::move(a)); }
term element_hypot(term a, term b) { return applied(op::joined_norms, std::move(a), std::move(b)); }
term real(term a) {
  return parts_of(a.type()) == 2 ? applied(op::real, std::move(a)) : std::move(a);
}
term element_cast(element_type type, term a) {
  return a.type() != type ? applied_in(op::convert, {type}, std::move(a)) : std::move(a);
}

term trans(term a) {
  transpose(a.root());
  return a;
}

term conj(term a) {
  return parts_of(a.type()) == 2 ? applied(op::conj, std::move(a)) : std::move(a);
}

term herm(term a) { return conj(trans(std::move(a))); }

term sliced(term a, const window& part) {
  take_slice(a.root(), part);
  return a;
}

term triangular(term a, const affine_form& structure) {
  term kept = applied(op::triangle, std::move(a));
  kept.root().values.structure = structure;
  return kept;
}

term where(term condition, term a, term b) {
  const arithmetic numbers = a.numbers();
  return applied_in(op::where, numbers, std::move(condition), std::move(a), std::move(b));
}

term on_diagonal(extent size) {
  return applied(op::is_zero, term(position_node(size, 0, {1, -1})));
}

term filled(element_type type, extent size, index value) {
  return term(constant_node(type, size, with_type(type, [&](auto tag) {
                              return constant_of(converted<typename decltype(tag)::type>(value));
                            })));
}

term number_term(element_type type, double value) {
  return term(constant_node(type, {1, 1}, with_type(type, [&](auto tag) {
                              return constant_of(converted<typename decltype(tag)::type>(value));
                            })));
}

term each_column(term column, extent size) {
  return sliced(std::move(column), {size, {}, {1, 0}, {}});
}

term reduce_rows(const operation& reduction, term a) { return applied(reduction, std::move(a)); }

term inner_prod(term a, term b) {
  return reduce_rows(op::sum, trans(conj(std::move(a)) * std::move(b)));
}
term norm_2(term a) { return reduce_rows(op::norm, trans(std::move(a))); }
term largest(term a) { return reduce_rows(op::largest, trans(std::move(a))); }

term noise(element_type type, index length) {
  term bits = applied_in(op::random_bits, {element_type::uint64},
                         term(position_node({length, 1}, 0, {1, 0})),
                         filled(element_type::uint64, {1, 1}, 1));
  return element_cast(type, 0x1p-63 * element_cast(real_type(type), std::move(bits)) -
                                number_term(real_type(type), 1));
}

} // namespace tilia::detail
