// Reductions take any expression, and do not form it. Those that give one number are queued at
// once and give a `scalar`; scans are lazy. A NaN among the entries makes the result NaN.
// Sums, inner products and norms of integers are taken in 64 bits.
#pragma once

#include <tilia/functions.hpp>
#include <tilia/row_reductions.hpp>
#include <tilia/scalar.hpp>
#include <tilia/views.hpp>

#include <cstddef>
#include <cstdint>

namespace tilia {

namespace detail {

template <const operation& Op, class Operand, class Result = Operand, class E>
typename dialect_t<E>::template reduction<Result> reduced(const E& e) {
  if constexpr (dialect_t<E>::has_references)
    if (Result number{}; reduced_inline<Op, Operand>(e, number))
      return number;
  return scalar<Result>(reduce_all(Op, {type_of<Operand>()}, lowered<E>(e).root()));
}

template <const operation& Op, class E> auto extreme(const char* name, const E& e) {
  check_real<value_t<E>>();
  if (const extent size = e.shape(); size.rows == 0 || size.columns == 0)
    throw_empty(name, size);
  return reduced<Op, promoted_t<value_t<E>>>(e);
}

template <class E> auto largest_of(const E& e) { return reduced<op::largest, value_t<E>>(e); }

/// The magnitudes of the entries, in a type that holds that of the lowest integer too.
template <class E> auto magnitudes_of(const E& e) {
  using T = sized_t<value_t<E>>;
  if constexpr (!std::is_integral_v<T>)
    return element_abs(e);
  else if constexpr (sizeof(T) < 8)
    return apply_in<op::abs, summed_t<T>>(e);
  else
    return element_cast<std::uint64_t>(element_abs(e));
}

} // namespace detail

/// The sum of all the entries.
template <class E, int Rank, detail::unless_ublas_lacks<Rank == 2, E> = 0>
auto sum(const expression<E, Rank>& e) {
  return detail::reduced<detail::op::sum, detail::summed_t<detail::value_t<E>>>(e());
}

/// The sum of `left(i) * right(i)`. As in uBLAS, neither is conjugated.
template <class L, class R>
auto inner_prod(const vector_expression<L>& left, const vector_expression<R>& right) {
  using A = detail::value_t<L>;
  using B = detail::value_t<R>;
  if constexpr (std::is_integral_v<A> && std::is_integral_v<B>) {
    constexpr bool is_signed =
        (std::is_signed_v<A> || std::is_signed_v<B>) && sizeof(A) < 8 && sizeof(B) < 8;
    using type =
        std::conditional_t<is_signed, std::int64_t, detail::summed_t<detail::promoted_t<A, B>>>;
    return sum(detail::apply_in<detail::op::multiply, type, 1>(left(), right()));
  } else {
    return sum(element_prod(left, right));
  }
}

/// The smallest entry. Throws `shape_error` if there is none.
template <class E, int Rank, detail::unless_ublas<E> = 0> auto min(const expression<E, Rank>& e) {
  return detail::extreme<detail::op::smallest>("min", e());
}

/// The largest entry. Throws `shape_error` if there is none.
template <class E, int Rank, detail::unless_ublas<E> = 0> auto max(const expression<E, Rank>& e) {
  return detail::extreme<detail::op::largest>("max", e());
}

/// The sum of a vector's magnitudes, or the largest such sum of a matrix's columns.
template <class E> auto norm_1(const vector_expression<E>& e) {
  return sum(detail::magnitudes_of(e()));
}
template <class E> auto norm_1(const matrix_expression<E>& e) {
  return detail::largest_of(column_sum(detail::magnitudes_of(e())));
}

/// The largest magnitude in a vector, or the largest sum of magnitudes in a row of a matrix.
template <class E> auto norm_inf(const vector_expression<E>& e) {
  return detail::largest_of(detail::magnitudes_of(e()));
}
template <class E> auto norm_inf(const matrix_expression<E>& e) { return norm_1(trans(e())); }

/// The root of the sum of the squared magnitudes. It overflows or underflows only if it must.
template <class E, int Rank> auto norm_frobenius(const expression<E, Rank>& e) {
  using type = detail::floating_t<detail::value_t<E>>;
  return detail::reduced<detail::op::norm, type, detail::real_t<type>>(e());
}

/// The Euclidean length of a vector.
template <class E, int Rank, detail::unless_ublas_lacks<Rank == 2, E> = 0>
auto norm_2(const expression<E, Rank>& e) {
  static_assert(Rank == 1, "tilia: norm_2 is for vectors; for a matrix there is norm_frobenius");
  return norm_frobenius(e);
}

/// The first index of the largest magnitude, or of a NaN. It is 0 for an empty vector.
template <class E> auto index_norm_inf(const vector_expression<E>& e) {
  const auto magnitudes = element_abs(e);
  using type = detail::value_t<decltype(magnitudes)>;
  // The magnitude of the lowest integer wraps round to itself, and is right only as unsigned.
  using key = typename std::conditional_t<std::is_integral_v<type>, std::make_unsigned<type>,
                                          std::decay<type>>::type;
  return detail::reduced<detail::op::argmax, key, std::size_t>(magnitudes);
}

/// The vector whose entry i is the sum of entries 0 to i.
template <class E> auto inclusive_scan(const vector_expression<E>& e) {
  return detail::apply_in<detail::op::inclusive_scan, detail::summed_t<detail::value_t<E>>>(e());
}

/// The vector whose entry i is the sum of the entries before i.
template <class E> auto exclusive_scan(const vector_expression<E>& e) {
  return detail::apply_in<detail::op::exclusive_scan, detail::summed_t<detail::value_t<E>>>(e());
}

} // namespace tilia
