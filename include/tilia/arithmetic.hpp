#pragma once

#include <tilia/detail/formulas.hpp>

namespace tilia {

namespace detail {

template <int LeftRank, int RightRank> constexpr void check_ranks() {
  static_assert(LeftRank == RightRank || LeftRank <= 0 || RightRank <= 0,
                "tilia: beside a matrix, write a vector as each_row(x) or each_column(x)");
}

} // namespace detail

/// The sum, entry by entry. A scalar is added to every entry.
template <class L, int LeftRank, class R, int RightRank>
auto operator+(const expression<L, LeftRank>& left, const expression<R, RightRank>& right) {
  detail::check_ranks<LeftRank, RightRank>();
  return detail::apply<detail::op::add>(left(), right());
}

/// The difference, likewise.
template <class L, int LeftRank, class R, int RightRank>
auto operator-(const expression<L, LeftRank>& left, const expression<R, RightRank>& right) {
  detail::check_ranks<LeftRank, RightRank>();
  return detail::apply<detail::op::subtract>(left(), right());
}

/// Every entry negated.
template <class E, int Rank> auto operator-(const expression<E, Rank>& e) {
  return detail::apply_in<detail::op::negate, detail::promoted_t<detail::value_t<E>>>(e());
}

/// Every entry times a scalar.
template <class L, int LeftRank, class R, int RightRank,
          detail::unless_ublas_lacks<LeftRank != 0 && RightRank != 0, L, R> = 0>
auto operator*(const expression<L, LeftRank>& left, const expression<R, RightRank>& right) {
  static_assert(LeftRank == 0 || RightRank == 0,
                "tilia: * scales by a scalar; write prod(A, B) or element_prod(A, B)");
  return detail::apply<detail::op::multiply>(left(), right());
}

/// Every entry divided by a scalar, or a scalar divided by every entry.
template <class L, int LeftRank, class R, int RightRank,
          detail::unless_ublas_lacks<LeftRank != 0 && RightRank != 0, L, R> = 0>
auto operator/(const expression<L, LeftRank>& left, const expression<R, RightRank>& right) {
  static_assert(LeftRank == 0 || RightRank == 0,
                "tilia: / has a scalar on one side; write element_div(A, B)");
  if constexpr (RightRank == 0 &&
                detail::is_residue<detail::promoted_t<detail::value_t<L>, detail::value_t<R>>>)
    return detail::apply<detail::op::divide>(
        left(), detail::literal(right().value())); // the host inverts it
  else
    return detail::apply<detail::op::divide>(left(), right());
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

/// The rest of the arithmetic between every entry and a number. Like all else, it waits for
/// nothing.
template <class E, int Rank, class Number, class = detail::number_t<Number>,
          detail::unless_ublas_lacks<Rank != 0, E> = 0>
auto operator+(const expression<E, Rank>& e, const Number& x) {
  return e + detail::literal_beside<E>(x);
}
template <class Number, class E, int Rank, class = detail::number_t<Number>,
          detail::unless_ublas_lacks<Rank != 0, E> = 0>
auto operator+(const Number& x, const expression<E, Rank>& e) {
  return e + x;
}
template <class E, int Rank, class Number, class = detail::number_t<Number>,
          detail::unless_ublas_lacks<Rank != 0, E> = 0>
auto operator-(const expression<E, Rank>& e, const Number& x) {
  return e - detail::literal_beside<E>(x);
}
template <class Number, class E, int Rank, class = detail::number_t<Number>,
          detail::unless_ublas_lacks<Rank != 0, E> = 0>
auto operator-(const Number& x, const expression<E, Rank>& e) {
  return detail::literal_beside<E>(x) - e;
}
template <class Number, class E, int Rank, class = detail::number_t<Number>,
          detail::unless_ublas_lacks<Rank != 0, E> = 0>
auto operator/(const Number& x, const expression<E, Rank>& e) {
  return detail::literal_beside<E>(x) / e;
}

namespace detail {

template <class E> constexpr bool is_residue_scalar() {
  if constexpr (rank_of<E> == 0)
    return is_residue<value_t<E>>;
  else
    return false;
}
template <class L, class R>
using if_residue_scalar = std::enable_if_t<is_residue_scalar<L>() || is_residue_scalar<R>(), int>;

} // namespace detail

/// Congruence of a scalar of residues. Other scalars compare by converting to their numbers.
template <class L, class R, detail::if_residue_scalar<L, R> = 0>
bool operator==(const L& left, const R& right) {
  return (left - right).value() == 0;
}
template <class L, class R, detail::if_residue_scalar<L, R> = 0>
bool operator!=(const L& left, const R& right) {
  return !(left == right);
}

} // namespace tilia
