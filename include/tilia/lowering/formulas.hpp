// The types that operators return. They only describe; assignment lowers them to nodes.
#pragma once

#include <tilia/element_reference.hpp>
#include <tilia/expression.hpp>

#include <algorithm>
#include <utility>

namespace tilia::detail {

/// A plain number in a formula.
template <class T> class literal : public formula<literal<T>, T, 0> {
public:
  static constexpr std::size_t node_count = 1;

  explicit literal(T value) : value_(value) {}
  void lower(node* slots) const {
    *slots = constant_node(type_of<T>(), {1, 1}, constant_of(value_));
  }

private:
  T value_;
};

/// `number` as an operand beside the expression E.
template <class E, class Number> auto literal_beside(const Number& number) {
  using type = number_beside_t<number_t<Number>, value_t<E>, rank_of<E>>;
  return literal<type>(static_cast<type>(number_of(number)));
}

/// An operation on one operand, which is first converted to Operand.
template <operation Op, class E, class Operand, class Result = Operand, int Rank = E::rank>
class unary : public formula<unary<Op, E, Operand, Result, Rank>, Result, Rank> {
public:
  using dialect = dialect_t<E>;
  static constexpr std::size_t node_count = 1 + E::node_count;

  explicit unary(E operand) : operand_(std::move(operand)) {}

  void lower(node* slots) const {
    operand_.lower(slots + 1);
    *slots = combined(Op, {type_of<Operand>(), type_of<Result>()}, slots[1]);
  }

private:
  template <class Number, if_narrower<Number, std::conditional_t<Rank == 0, Result, void>> = 0>
  unary(Number);

  E operand_;
};

/// An operation on two operands, in T. A scalar operand is repeated to the size of the other. Two
/// vectors give a matrix as a column repeated across and a row repeated down.
template <operation Op, class L, class R, class T = promoted_t<value_t<L>, value_t<R>>,
          int Rank = std::max(L::rank, R::rank)>
class binary : public formula<binary<Op, L, R, T, Rank>, T, Rank> {
public:
  using dialect = dialect_t<L, R>;
  static constexpr std::size_t node_count = 1 + L::node_count + R::node_count;

  binary(L left, R right) : left_(std::move(left)), right_(std::move(right)) {}

  void lower(node* slots) const {
    node& left = slots[1];
    node& right = slots[1 + L::node_count];
    left_.lower(&left);
    right_.lower(&right);
    if constexpr (L::rank == 0 && R::rank != 0)
      broadcast(left, right.values.size);
    if constexpr (R::rank == 0 && L::rank != 0)
      broadcast(right, left.values.size);
    if constexpr (Rank == 2 && L::rank == 1 && R::rank == 1) {
      const extent size{left.values.size.rows, right.values.size.rows};
      select(left, {size, {}, {1, 0}, {}});
      select(right, {size, {}, {}, {1, 0}});
    }
    *slots = combined(Op, {type_of<T>(), type_of<T>()}, left, &right);
  }

private:
  template <class Number, if_narrower<Number, std::conditional_t<Rank == 0, T, void>> = 0>
  binary(Number);

  L left_;
  R right_;
};

template <operation Op, class L, class R> auto apply(const L& left, const R& right) {
  return binary<Op, captured_t<const L>, captured_t<const R>>(left.capture(), right.capture());
}

/// The same, in a type of the caller's choice.
template <operation Op, class T, int Rank, class L, class R>
auto apply_in(const L& left, const R& right) {
  return binary<Op, captured_t<const L>, captured_t<const R>, T, Rank>(left.capture(),
                                                                       right.capture());
}

template <operation Op, class Operand, class Result = Operand, class E> auto apply_in(const E& e) {
  return unary<Op, captured_t<const E>, Operand, Result>(e.capture());
}

} // namespace tilia::detail
