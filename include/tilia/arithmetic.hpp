#pragma once

#include <tilia/lowering/formulas.hpp>

namespace tilia {

/// The sum, entry by entry.
template <class L, int LeftRank, class R, int RightRank>
auto operator+(const expression<L, LeftRank>& left, const expression<R, RightRank>& right) {
  static_assert(LeftRank == RightRank, "tilia: + takes two matrices, two vectors or two scalars");
  return detail::apply<detail::operation::add>(left(), right());
}

/// The difference, entry by entry.
template <class L, int LeftRank, class R, int RightRank>
auto operator-(const expression<L, LeftRank>& left, const expression<R, RightRank>& right) {
  static_assert(LeftRank == RightRank, "tilia: - takes two matrices, two vectors or two scalars");
  return detail::apply<detail::operation::subtract>(left(), right());
}

/// Every entry negated.
template <class E, int Rank> auto operator-(const expression<E, Rank>& e) {
  return detail::apply_in<detail::operation::negate, detail::promoted_t<detail::value_t<E>>>(e());
}

/// Every entry times a scalar.
template <class L, int LeftRank, class R, int RightRank>
auto operator*(const expression<L, LeftRank>& left, const expression<R, RightRank>& right) {
  static_assert(LeftRank == 0 || RightRank == 0,
                "tilia: * scales by a scalar; write prod(A, B) or element_prod(A, B)");
  return detail::apply<detail::operation::multiply>(left(), right());
}

/// Every entry divided by a scalar.
template <class L, int LeftRank, class R, int RightRank>
auto operator/(const expression<L, LeftRank>& left, const expression<R, RightRank>& right) {
  static_assert(RightRank == 0, "tilia: / divides by a scalar; write element_div(A, B)");
  return detail::apply<detail::operation::divide>(left(), right());
}

/// Every entry times a number.
template <class Number, class E, int Rank, class = detail::number_t<Number>>
auto operator*(const Number& factor, const expression<E, Rank>& e) {
  return detail::literal_beside<E>(factor) * e;
}
template <class E, int Rank, class Number, class = detail::number_t<Number>>
auto operator*(const expression<E, Rank>& e, const Number& factor) {
  return detail::literal_beside<E>(factor) * e;
}

/// Every entry divided by a number.
template <class E, int Rank, class Number, class = detail::number_t<Number>>
auto operator/(const expression<E, Rank>& e, const Number& divisor) {
  return e / detail::literal_beside<E>(divisor);
}

/// The rest of the arithmetic between a scalar and a number. Like all else, it waits for nothing.
template <class E, class Number, class = detail::number_t<Number>>
auto operator+(const scalar_expression<E>& e, const Number& x) {
  return e + detail::literal_beside<E>(x);
}
template <class Number, class E, class = detail::number_t<Number>>
auto operator+(const Number& x, const scalar_expression<E>& e) {
  return e + x;
}
template <class E, class Number, class = detail::number_t<Number>>
auto operator-(const scalar_expression<E>& e, const Number& x) {
  return e - detail::literal_beside<E>(x);
}
template <class Number, class E, class = detail::number_t<Number>>
auto operator-(const Number& x, const scalar_expression<E>& e) {
  return detail::literal_beside<E>(x) - e;
}
template <class Number, class E, class = detail::number_t<Number>>
auto operator/(const Number& x, const scalar_expression<E>& e) {
  return detail::literal_beside<E>(x) / e;
}

} // namespace tilia
