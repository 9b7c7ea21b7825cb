// The dense part of Boost.uBLAS, on Tilia. Include this in place of uBLAS's headers, and write
// `namespace ublas = tilia::ublas;`. See doc/from-ublas.md.
#pragma once

#include <tilia/tilia.hpp>
#include <tilia/ublas/containers.hpp>
#include <tilia/ublas/structured.hpp>

// Programs come to rely on what uBLAS's headers include.
#include <algorithm>
#include <cassert>
#include <cmath>
#include <iostream>
#include <numeric>

namespace tilia::detail {

/// The number of the first zero on a diagonal, counted from 1, or 0 if there is none.
template <class M> std::size_t first_zero_pivot(const M& factors) {
  for (std::size_t i = 0; i < std::min(factors.size1(), factors.size2()); ++i)
    if (factors(i, i) == value_t<M>())
      return i + 1;
  return 0;
}

} // namespace tilia::detail

namespace tilia::ublas {

// NOLINTBEGIN(misc-unused-using-decls)
using tilia::column;
using tilia::column_major;
using tilia::conj;
using tilia::element_div;
using tilia::element_prod;
using tilia::herm;
using tilia::identity_matrix;
using tilia::imag;
using tilia::index_norm_inf;
using tilia::inner_prod;
using tilia::inplace_solve;
using tilia::lower_tag;
using tilia::matrix_expression;
using tilia::noalias;
using tilia::norm_1;
using tilia::norm_2;
using tilia::norm_frobenius;
using tilia::norm_inf;
using tilia::outer_prod;
using tilia::prod;
using tilia::project;
using tilia::range;
using tilia::real;
using tilia::row;
using tilia::row_major;
using tilia::scalar_matrix;
using tilia::scalar_vector;
using tilia::slice;
using tilia::solve;
using tilia::subrange;
using tilia::subslice;
using tilia::sum;
using tilia::trans;
using tilia::unit_lower_tag;
using tilia::unit_upper_tag;
using tilia::unit_vector;
using tilia::upper_tag;
using tilia::vector_expression;
using tilia::zero_matrix;
using tilia::zero_vector;
// NOLINTEND(misc-unused-using-decls)

using bad_index = shape_error;
using bad_size = shape_error;
using singular = singular_error;

/// result = left·right, or result += left·right unless `clear`.
template <class L, class R, class Result>
Result& axpy_prod(const L& left, const R& right, Result& result, bool clear = true) {
  return clear ? result = tilia::prod(left, right) : result += tilia::prod(left, right);
}
template <class Result, class L, class R> Result axpy_prod(const L& left, const R& right) {
  return tilia::prod(left, right);
}
template <class L, class R, class Result>
Result& prod(const L& left, const R& right, Result& result) {
  return axpy_prod(left, right, result);
}

template <class L, class R, class Result>
Result& opb_prod(const L& left, const R& right, Result& result, bool clear = true) {
  return axpy_prod(left, right, result, clear);
}

/// Products whose sums are in double.
template <class L, class R> auto prec_prod(const L& left, const R& right) {
  return tilia::prod(element_cast<detail::promoted_t<double, detail::value_t<L>>>(left), right);
}
template <class L, class R> auto prec_inner_prod(const L& left, const R& right) {
  return tilia::inner_prod(element_cast<detail::promoted_t<double, detail::value_t<L>>>(left),
                           right);
}

template <class E> auto norm_2_square(const vector_expression<E>& x) {
  if constexpr (detail::is_complex<detail::value_t<E>>)
    return sum(real(element_prod(x, conj(x))));
  else
    return inner_prod(x, x);
}

/// x·A = b, for a row vector.
template <class B, class A, class Tag>
auto solve(const vector_expression<B>& b, const matrix_expression<A>& a, Tag part) {
  return tilia::solve(a, b, part, side::right);
}
template <class B, class A, class Tag>
void inplace_solve(vector_expression<B>& b, const matrix_expression<A>& a, Tag part) {
  tilia::inplace_solve(a, b(), part, side::right);
}

/// Row i was exchanged with row `pm(i)`.
template <class T = std::size_t, class Array = unbounded_array<T>>
struct permutation_matrix : vector<T> {
  explicit permutation_matrix(std::size_t size) : vector<T>(size) {
    std::iota(this->begin(), this->end(), T());
  }
  pivots exchanges() const { return pivots(this->begin(), this->end()); }
};

/// As in uBLAS, these report a singular matrix by what they return, and the second has no pivots.
template <class M, class T, class Array>
std::size_t lu_factorize(M&& a, permutation_matrix<T, Array>& pm) {
  detail::check_rows("lu_factorize", a.shape(), static_cast<detail::index>(pm.size()));
  const pivots exchanges = detail::factor_lu(detail::target_of(a)).exchanges();
  for (std::size_t i = 0; i < pm.size(); ++i)
    pm(i) = static_cast<T>(i < exchanges.size() ? exchanges[i] : i);
  return detail::first_zero_pivot(a);
}
template <class M> std::size_t lu_factorize(M&& a) {
  detail::factor_lu_unpivoted(detail::target_of(a));
  return detail::first_zero_pivot(a);
}

/// Applies the exchanges to the rows of b.
template <class T, class Array, class B>
void swap_rows(const permutation_matrix<T, Array>& pm, B&& b) {
  detail::exchange_rows(pm.exchanges(), {&b.owner(), b.resolve()}, false);
}

/// Overwrites b with the solution, given what `lu_factorize` left.
template <class M, class T, class Array, class B>
void lu_substitute(const M& factors, const permutation_matrix<T, Array>& pm, B&& b) {
  inplace_lu_solve(factors, pm.exchanges(), b);
}
template <class M, class B> void lu_substitute(const matrix_expression<M>& factors, B&& b) {
  lu_substitute(factors(), permutation_matrix<>(factors.size1()), b);
}

template <class... Parameters> struct uncovered_sparse {
  static_assert(sizeof...(Parameters) == 0, "tilia: sparse types are not covered; keep them in "
                                            "Boost.uBLAS, which can be used in the same file");
};
template <class... P> using mapped_matrix = uncovered_sparse<P...>;
template <class... P> using mapped_vector = uncovered_sparse<P...>;
template <class... P> using compressed_matrix = uncovered_sparse<P...>;
template <class... P> using compressed_vector = uncovered_sparse<P...>;
template <class... P> using coordinate_matrix = uncovered_sparse<P...>;
template <class... P> using coordinate_vector = uncovered_sparse<P...>;

} // namespace tilia::ublas
