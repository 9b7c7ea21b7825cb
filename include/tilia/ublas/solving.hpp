// uBLAS's LU factorization, and its solves for a row vector.
#pragma once

#include <tilia/ublas/sparse_operations.hpp>

#include <algorithm>
#include <cstddef>
#include <numeric>

namespace TILIA_UBLAS {
namespace detail {

/// Calls `change` on a dense matrix or vector, or else on a dense copy that is then assigned back.
template <class M, class Change> void change_as_dense(M& m, Change change) {
  if constexpr (is_stored<M>) {
    change(m);
  } else {
    dense_t<value_t<M>, M::rank> copy = m;
    change(copy);
    m = copy;
  }
}

/// The number of the first zero on a diagonal, counted from 1, or 0 if there is none.
template <class M> std::size_t first_zero_pivot(const M& factors) {
  const auto pivots = diagonal_values(lowered<M>(factors).root());
  const auto zero = std::find(pivots.begin(), pivots.end(), 0.);
  return zero == pivots.end() ? 0 : static_cast<std::size_t>(zero - pivots.begin()) + 1;
}

} // namespace detail

/// x·A = b, for a row vector.
template <class B, class A, class Tag>
auto solve(const vector_expression<B>& b, const matrix_expression<A>& a, Tag part) {
  return tilia::solve(a, b, part, tilia::side::right);
}
template <class B, class A, class Tag>
void inplace_solve(vector_expression<B>& b, const matrix_expression<A>& a, Tag part) {
  tilia::inplace_solve(a, b(), part, tilia::side::right);
}

/// Row i was exchanged with row `pm(i)`.
template <class T = std::size_t, class Array = unbounded_array<T>>
struct permutation_matrix : vector<T, Array> {
  using vector_type = vector<T, Array>;

  explicit permutation_matrix(std::size_t size) : vector_type(size) {
    std::iota(this->begin(), this->end(), T());
  }
  explicit permutation_matrix(const vector_type& given) : vector_type(given) {}
  tilia::pivots exchanges() const { return tilia::pivots(this->begin(), this->end()); }
};

/// As in uBLAS, these report a singular matrix by what they return, and the second has no pivots.
template <class M, class T, class Array>
std::size_t lu_factorize(M&& a, permutation_matrix<T, Array>& pm) {
  detail::check_rows("lu_factorize", a().shape(), static_cast<detail::index>(pm.size()));
  detail::change_as_dense(a(), [&](auto& dense) {
    const tilia::pivots exchanges = detail::factor_lu(detail::target_of(dense)).exchanges();
    for (std::size_t i = 0; i < pm.size(); ++i)
      pm(i) = static_cast<T>(i < exchanges.size() ? exchanges[i] : i);
  });
  return detail::first_zero_pivot(a());
}
template <class M> std::size_t lu_factorize(M&& a) {
  detail::change_as_dense(
      a(), [](auto& dense) { detail::factor_lu_unpivoted(detail::target_of(dense)); });
  return detail::first_zero_pivot(a());
}

/// Applies the exchanges to the rows of b.
template <class T, class Array, class B>
void swap_rows(const permutation_matrix<T, Array>& pm, B&& b) {
  detail::change_as_dense(b, [&](auto& dense) {
    detail::exchange_rows(pm.exchanges(), {&dense.owner(), dense.resolve()}, false);
  });
}

/// Overwrites b with the solution, given what `lu_factorize` left.
template <class M, class T, class Array, class B>
void lu_substitute(const matrix_expression<M>& factors, const permutation_matrix<T, Array>& pm,
                   B&& b) {
  detail::change_as_dense(b, [&](auto& dense) {
    if constexpr (detail::is_sparse_object<M>) {
      auto x = detail::dense_t<detail::value_t<B>, detail::rank_of<B>>(dense);
      swap_rows(pm, x);
      dense = solve(factors, solve(factors, x, unit_lower_tag()), upper_tag());
    } else {
      tilia::inplace_lu_solve(factors(), pm.exchanges(), dense);
    }
  });
}
template <class M, class B> void lu_substitute(const matrix_expression<M>& factors, B&& b) {
  lu_substitute(factors, permutation_matrix<>(factors.size1()), b);
}

/// The same for x·A = b.
template <class B, class M>
void lu_substitute(vector_expression<B>& b, const matrix_expression<M>& factors) {
  inplace_solve(b, factors, upper_tag());
  inplace_solve(b, factors, unit_lower_tag());
}
template <class B, class M, class T, class Array>
void lu_substitute(vector_expression<B>& b, const matrix_expression<M>& factors,
                   const permutation_matrix<T, Array>& pm) {
  lu_substitute(b, factors);
  detail::exchange_rows(pm.exchanges(), detail::target_of(b()), true);
}

} // namespace TILIA_UBLAS
