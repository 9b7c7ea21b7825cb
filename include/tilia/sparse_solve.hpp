// Sparse systems, for which the library chooses the method or finds exact factors.
#pragma once

#include <tilia/preconditioners.hpp>

namespace tilia {

/// Exact factors, which the host keeps. `solve(b)` gives the solution, however few digits it has.
template <class T> class sparse_factors : public preconditioner<T> {
public:
  using preconditioner<T>::preconditioner;
};

/// Factors a square matrix. Throws `singular_error` if a pivot is zero.
template <class T> auto lu(const sparse_matrix<T>& a) {
  return sparse_factors<detail::floating_t<T>>(sparse_lu(*detail::floating_data(a)));
}

/// Factors a positive definite matrix, which may be given as its lower triangle.
template <class T> auto cholesky(const sparse_matrix<T>& a) {
  return sparse_factors<detail::floating_t<T>>(sparse_cholesky(*detail::floating_data(a)));
}

/// The solution of A·X = B, by a method that suits A. Throws `singular_error` or
/// `convergence_error` if it finds none.
template <class T, class B, int Rank>
auto solve(const sparse_matrix<T>& a, const expression<B, Rank>& b) {
  detail::solution_for<T, B> x = b;
  solve_sparse(detail::floating_data(a), detail::target_of(x));
  return x;
}

/// The solution for one triangle of A. Entries outside that have no effect.
template <class T, class B, int Rank, bool Upper, bool Unit>
auto solve(const sparse_matrix<T>& a, const expression<B, Rank>& b,
           triangle_tag<Upper, Unit> /*part*/) {
  using entry = detail::value_t<detail::solution_for<T, B>>;
  return preconditioner<entry>(sparse_triangle_inverse(*detail::data_as<entry>(a), {Upper, Unit}))
      .solve(b);
}

} // namespace tilia
