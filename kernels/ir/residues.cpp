#include "ir/residues.hpp"

#include "ir/modular.hpp"
#include "ir/operators.hpp"
#include "ir/tree.hpp"

#include <tilia/detail/handle.hpp>
#include <tilia/error.hpp>

#include <fmt/core.h>

#include <limits>

namespace tilia::detail {
namespace {

/// Calls `visitor` with a zero of an unsigned integer type.
template <class Visitor> void with_unsigned(element_type type, Visitor visitor) {
  with_type(type, [&](auto tag) {
    if constexpr (std::is_unsigned_v<typename decltype(tag)::type>)
      visitor(typename decltype(tag)::type());
  });
}

template <class T> std::uint64_t reduced(T x, extent place, std::uint64_t p) {
  if constexpr (std::is_integral_v<T>) {
    return residue_of(whole_number_of(x), p).value();
  } else {
    const auto real = static_cast<double>(real_part_of(x));
    if (const std::optional<std::uint64_t> found = residue_of_real(real, p))
      return *found;
    throw modulus_error(fmt::format(
        "entry ({}, {}) is {}, which is not a whole number and has no residue modulo {}",
        place.rows, place.columns, real, p));
  }
}

/// Up to this, a type holds every whole number exactly.
std::uint64_t largest_whole(element_type type) {
  return with_type(type, [](auto tag) -> std::uint64_t {
    using T = real_t<typename decltype(tag)::type>;
    if constexpr (std::is_integral_v<T>)
      return std::numeric_limits<T>::max();
    else if constexpr (is_short_float<T>)
      return std::is_same_v<T, half> ? 2048 : 256;
    else
      return std::uint64_t{1} << std::numeric_limits<T>::digits;
  });
}

/// Reduces an integer constant once, and not at each entry.
void fold_constant(node& n, std::uint64_t p) {
  if (n.op != operation::constant || n.modulus != 0)
    return;
  std::uint64_t value = 0;
  reduce_on_host({n.number.bytes.data(), {nullptr, n.values.type, {1, 1}}}, p,
                 reinterpret_cast<std::byte*>(&value), element_type::uint64);
  const batch_layout batch = n.values.batch;
  n = constant_node(element_type::residue, n.values.size, constant_of(reduced_residue(value, p)));
  n.values.batch = batch;
}

void divide_by_inverting(node& quotient) {
  node& divisor = *quotient.right;
  if (divisor.op != operation::constant)
    throw modulus_error("residues can be divided only by a number, and not entry by entry");
  divisor.number = constant_of(
      reduced_residue(value_of<std::uint64_t>(divisor.number), divisor.modulus).inverse());
  quotient.op = operation::multiply;
}

/// Makes a node, and all below it that lack a modulus, compute modulo p.
void bind_modulus(node& n, std::uint64_t p) {
  n.operand_type = n.values.type = word_for(p);
  n.modulus = p;
  for (node* operand : {n.left, n.right}) {
    if (operand == nullptr)
      continue;
    fold_constant(*operand, p);
    if (lacks_modulus(*operand))
      bind_modulus(*operand, p);
  }
  if (n.op == operation::divide)
    divide_by_inverting(n);
}

} // namespace

void check_range(element_type type, const node& value) {
  if (lacks_modulus(value) && count_of(value.values.size) != 0)
    known_modulus(0);
  if (value.modulus != 0 && value.modulus - 1 > largest_whole(type))
    throw modulus_error(fmt::format("residues modulo {} do not fit entries that hold whole "
                                    "numbers up to {}; use a wider type",
                                    value.modulus, largest_whole(type)));
}

void settle_modulus(node& made, signature types) {
  const node& left = *made.left;
  const node& right = made.right != nullptr ? *made.right : left;
  std::uint64_t p = types.modulus;
  if (types.operands == element_type::residue)
    p = common_modulus(is_core(made) ? "prod" : text_of(made.op).name.data(), left.modulus,
                       right.modulus);
  else if (p == 0 && (lacks_modulus(left) || lacks_modulus(right)))
    known_modulus(0);
  if (p != 0)
    bind_modulus(made, p);
  else if (made.op == operation::convert)
    check_range(types.result, left);
}

void reduce_on_host(host_view<const std::byte> from, std::uint64_t p, std::byte* to,
                    element_type type) {
  const view& source = from.values;
  with_type(source.type, [&](auto tag) {
    const auto* const in = reinterpret_cast<const typename decltype(tag)::type*>(from.base);
    with_unsigned(type, [&](auto zero) {
      auto* out = reinterpret_cast<decltype(zero)*>(to);
      for (index member = 0; member < source.batch.count; ++member)
        for (index i = 0; i < source.size.rows; ++i)
          for (index j = 0; j < source.size.columns; ++j)
            *out++ = static_cast<decltype(zero)>(
                reduced(in[source.offset + member * source.batch.stride + distance(source, {i, j})],
                        {i, j}, p));
    });
  });
}

residue read_residue(const handle& matrix, index position) {
  std::uint64_t value = 0;
  with_unsigned(matrix.whole.type,
                [&](auto zero) { value = matrix.memory->element<decltype(zero)>(position); });
  return reduced_residue(value, matrix.modulus);
}

void write_residue(const handle& matrix, index position, residue value) {
  common_modulus("=", matrix.modulus, modulus_or_zero(value));
  with_unsigned(matrix.whole.type, [&](auto zero) {
    matrix.memory->set_element(position, static_cast<decltype(zero)>(value.value()));
  });
}

} // namespace tilia::detail
