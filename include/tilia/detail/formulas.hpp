// The types that operators return. They only describe; assignment lowers them to nodes.
#pragma once

#include <tilia/element_reference.hpp>
#include <tilia/expression.hpp>

#include <algorithm>
#include <cmath>
#include <tuple>
#include <utility>

namespace tilia::detail {

/// A plain number in a formula. One that is given in double and taken as float stays a double if
/// float cannot hold it, since its product with an entry may still be a float.
template <class T, class Given = T> class literal : public formula<literal<T, Given>, T, 0> {
public:
  static constexpr std::size_t node_count = 1;

  explicit literal(Given value) : value_(value) {}
  void lower(node* slots) const {
    if (stays_double())
      new (slots) node(constant_node(type_of<Given>(), {1, 1}, constant_of(value_)));
    else
      new (slots) node(constant_node(type_of<T>(), {1, 1}, constant_of(static_cast<T>(value_))));
  }

  Given given() const { return value_; }
  bool stays_double() const {
    if constexpr (std::is_same_v<T, Given>)
      return false;
    else
      return is_beyond_float(std::real(value_)) || is_beyond_float(std::imag(value_));
  }

private:
  static bool is_beyond_float(double x) {
    return x != 0 && std::isfinite(x) && !std::isnormal(static_cast<float>(x));
  }

  Given value_;
};

template <class T> literal(T) -> literal<T>;

template <class E> inline constexpr bool may_stay_double = false;
template <class T, class Given>
inline constexpr bool may_stay_double<literal<T, Given>> = !std::is_same_v<T, Given>;

template <class E> bool stays_double(const E& e) {
  if constexpr (may_stay_double<E>)
    return e.stays_double();
  else
    return false;
}

/// `number` as an operand beside the expression E.
template <class E, class Number> auto literal_beside(const Number& number) {
  using type = number_beside_t<number_t<Number>, value_t<E>, rank_of<E>>;
  using given =
      std::conditional_t<std::is_same_v<real_t<number_t<Number>>, double>, number_t<Number>, type>;
  return literal<type, given>(static_cast<given>(number_of(number)));
}

/// An operation on one operand, which is first converted to Operand.
template <const operation& Op, class E, class Operand, class Result = Operand, int Rank = E::rank>
class unary : public formula<unary<Op, E, Operand, Result, Rank>, Result, Rank> {
public:
  using dialect = dialect_t<E>;
  static constexpr std::size_t node_count = 1 + E::node_count;

  explicit unary(E operand) : operand_(std::move(operand)) {}
  const E& operand() const { return operand_; }

  void lower(node* slots) const {
    operand_.lower(slots + 1);
    new (slots) node(combined(Op, {type_of<Operand>()}, {slots[1]}));
  }

private:
  template <class Number, if_narrower<Number, std::conditional_t<Rank == 0, Result, void>> = 0>
  unary(Number);

  E operand_;
};

/// Lowers an operand of a formula of that rank, to whose size a scalar will be repeated.
template <int Rank, class E> void lower_operand(const E& e, node* slots) {
  e.lower(slots);
  if constexpr (E::rank == 0 && Rank != 0)
    slots->open = {true, true};
}

/// An operation on two operands, in T. A scalar operand is repeated to the size of the other. Two
/// vectors give a matrix as a column repeated across and a row repeated down.
template <const operation& Op, class L, class R, class T = promoted_t<value_t<L>, value_t<R>>,
          int Rank = std::max(L::rank, R::rank), class Result = T>
class binary : public formula<binary<Op, L, R, T, Rank, Result>, Result, Rank> {
public:
  using dialect = dialect_t<L, R>;
  static constexpr bool may_widen = may_stay_double<L> || may_stay_double<R>;
  static constexpr std::size_t node_count = (may_widen ? 2 : 1) + L::node_count + R::node_count;

  binary(L left, R right) : left_(std::move(left)), right_(std::move(right)) {}
  const L& left_operand() const { return left_; }
  const R& right_operand() const { return right_; }

  void lower(node* slots) const {
    node& left = slots[1];
    node& right = slots[1 + L::node_count];
    lower_operand<Rank>(left_, &left);
    lower_operand<Rank>(right_, &right);
    if constexpr (Rank == 2 && L::rank == 1 && R::rank == 1) {
      const extent size{left.values.size.rows, right.values.size.rows};
      take_slice(left, {size, {}, {1, 0}, {}});
      take_slice(right, {size, {}, {}, {1, 0}});
    }
    if constexpr (may_widen) {
      if (stays_double(left_) || stays_double(right_)) {
        constexpr element_type wide = type_of<promoted_t<T, double>>();
        node& result = slots[node_count - 1] = combined(Op, {wide}, {left, right});
        new (slots)
            node(std::is_same_v<Result, bool> ? result
                                              : combined(op::convert, {type_of<T>()}, {result}));
        return;
      }
    }
    new (slots) node(combined(Op, {type_of<T>()}, {left, right}));
  }

private:
  template <class Number, if_narrower<Number, std::conditional_t<Rank == 0, Result, void>> = 0>
  binary(Number);

  L left_;
  R right_;
};

template <class First, class... Others> struct first_dialect : dialect_of<First> {};
template <class First, class Second, class... Others>
struct first_dialect<First, Second, Others...> {
  using dialect = typename first_dialect<Second, Others...>::type;
  using type = dialect_t<First, first_dialect>;
};

/// An element-wise operation in T on up to three operands, which may be known only at run time.
template <class T, class... E>
class applied : public formula<applied<T, E...>, T, std::max({E::rank...})> {
public:
  using dialect = typename first_dialect<E...>::type;
  static constexpr std::size_t node_count = (1 + ... + E::node_count);

  explicit applied(const operation& op, E... operands)
      : op_(&op), operands_(std::move(operands)...) {}

  void lower(node* slots) const {
    node* next = slots + 1;
    const auto lower_next = [&](const auto& operand) -> node& {
      lower_operand<applied::rank>(operand, next);
      return *std::exchange(next, next + operand.node_count);
    };
    new (slots) node(combined(
        *op_, {type_of<T>()},
        std::apply([&](const E&... all) { return operand_list{lower_next(all)...}; }, operands_)));
  }

private:
  const operation* op_;
  std::tuple<E...> operands_;
};

/// A formula that depends on the sizes of its operands, and so is written anew at each use.
template <class Write, class... E>
class deferred : public formula<deferred<Write, E...>, value_t<std::invoke_result_t<Write, E...>>,
                                rank_of<std::invoke_result_t<Write, E...>>> {
public:
  using dialect = typename first_dialect<E...>::type;
  static constexpr std::size_t node_count = std::invoke_result_t<Write, E...>::node_count;

  explicit deferred(Write write, E... operands)
      : write_(write), operands_(std::move(operands)...) {}

  void lower(node* slots) const { std::apply(write_, operands_).lower(slots); }

private:
  Write write_;
  std::tuple<E...> operands_;
};

template <const operation& Op, class L, class R> auto apply(const L& left, const R& right) {
  return binary<Op, captured_t<const L>, captured_t<const R>>(left.capture(), right.capture());
}

/// Applies an operation in a type of the caller's choice.
template <const operation& Op, class T, int Rank, class L, class R>
auto apply_in(const L& left, const R& right) {
  return binary<Op, captured_t<const L>, captured_t<const R>, T, Rank>(left.capture(),
                                                                       right.capture());
}

template <const operation& Op, class Operand, class Result = Operand, class E>
auto apply_in(const E& e) {
  return unary<Op, captured_t<const E>, Operand, Result>(e.capture());
}

} // namespace tilia::detail
