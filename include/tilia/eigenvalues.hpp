// Eigenvalues and eigenvectors. Integers are taken as double.
#pragma once

#include <tilia/batch.hpp>
#include <tilia/detail/spectral.hpp>
#include <tilia/iterative.hpp>

#include <complex>
#include <cstddef>
#include <optional>
#include <type_traits>
#include <utility>

namespace tilia {

/// Column j of `vectors` belongs to `values(j)`.
template <class Values, class Vectors> struct eigenpairs {
  Values values;
  Vectors vectors;
};

namespace detail {

template <bool IsLargest> struct spectrum_end {
  std::size_t count = 1;
  /// On each residual, beside the largest wanted value. Unless it is given, it is 1e-8 in double
  /// and 1e-4 in float.
  std::optional<double> tolerance = {};
  std::size_t max_iterations = 5000;
  progress_callback callback = {};

  extreme_request request() const {
    return {IsLargest, count, tolerance, max_iterations, callback};
  }
};

template <class E> using if_single = std::enable_if_t<!is_batched<E>, unless_ublas<E>>;

template <class T, class Value = real_t<T>> auto pairs_of(decomposition found) {
  return eigenpairs<vector<Value>, matrix<T>>{vector<Value>::adopting(std::move(found.values)),
                                              matrix<T>::adopting(std::move(found.left))};
}

template <class E> std::size_t count_of_members(const E& a) {
  return static_cast<std::size_t>(lowered_batch<E>(a).root().values.batch.count);
}

template <class T, class A, class... M>
auto extreme_pairs(A& a, std::size_t order, const extreme_request& how, const M&... m) {
  static_assert(sizeof...(M) <= 1, "tilia: this takes at most one preconditioner");
  [[maybe_unused]] const extent size{static_cast<index>(order), static_cast<index>(order)};
  const operator_pointer inverse = (operator_pointer(), ..., as_operator<T>(m, size));
  return pairs_of<T>(extreme_eigenpairs(type_of<T>(), a, how, inverse.get()));
}

} // namespace detail

/// Ask for so many values from one end of the spectrum: `smallest{5}`, or `largest{5, tolerance,
/// max_iterations, callback}`.
using smallest = detail::spectrum_end<false>;
using largest = detail::spectrum_end<true>;

/// The eigenvalues of a symmetric or Hermitian matrix in ascending order, and orthonormal vectors.
/// The matrix may be given as its lower triangle and zeros.
template <class E, detail::if_single<E> = 0> auto eigh(const matrix_expression<E>& a) {
  using T = detail::factor_t<E>;
  return detail::pairs_of<T>(hermitian_eigenpairs(detail::type_of<T>(), detail::lowered(a()).root(),
                                                  detail::wanted::vectors));
}

/// The values alone, which take less time.
template <class E, detail::if_single<E> = 0> auto eigvalsh(const matrix_expression<E>& a) {
  using T = detail::factor_t<E>;
  return vector<detail::real_t<T>>::adopting(hermitian_eigenpairs(detail::type_of<T>(),
                                                                  detail::lowered(a()).root(),
                                                                  detail::wanted::values)
                                                 .values);
}

/// The same for a real symmetric tridiagonal matrix, given as its diagonal and the n − 1 entries
/// beside that.
template <class D, class B>
auto eigh_tridiagonal(const vector_expression<D>& diagonal, const vector_expression<B>& beside) {
  using T = detail::ordered_t<detail::promoted_t<detail::factor_t<D>, detail::factor_t<B>>>;
  return detail::pairs_of<T>(
      tridiagonal_eigenpairs(detail::type_of<T>(), detail::lowered(diagonal()).root(),
                             detail::lowered(beside()).root(), detail::wanted::vectors));
}

/// The values alone, in memory that grows as n does.
template <class D, class B>
auto eigvalsh_tridiagonal(const vector_expression<D>& diagonal,
                          const vector_expression<B>& beside) {
  using T = detail::ordered_t<detail::promoted_t<detail::factor_t<D>, detail::factor_t<B>>>;
  return vector<T>::adopting(
      tridiagonal_eigenpairs(detail::type_of<T>(), detail::lowered(diagonal()).root(),
                             detail::lowered(beside()).root(), detail::wanted::values)
          .values);
}

/// The solutions of K·x = λ·M·x, where M is also positive definite. The vectors have Xᴴ·M·X = I.
template <class K, class M>
auto eigh(const matrix_expression<K>& k, const matrix_expression<M>& m) {
  using T = detail::promoted_t<detail::factor_t<K>, detail::factor_t<M>>;
  return detail::pairs_of<T>(definite_eigenpairs(detail::type_of<T>(), detail::lowered(k()).root(),
                                                 detail::lowered(m()).root(),
                                                 detail::wanted::vectors));
}

/// The values alone.
template <class K, class M>
auto eigvalsh(const matrix_expression<K>& k, const matrix_expression<M>& m) {
  using T = detail::promoted_t<detail::factor_t<K>, detail::factor_t<M>>;
  return vector<detail::real_t<T>>::adopting(
      definite_eigenpairs(detail::type_of<T>(), detail::lowered(k()).root(),
                          detail::lowered(m()).root(), detail::wanted::values)
          .values);
}

/// The batches of each member's values and vectors.
template <class E, detail::if_batched<E> = 0> auto eigh(const matrix_expression<E>& a) {
  using T = detail::factor_t<E>;
  detail::decomposition found =
      members_eigenpairs(detail::type_of<T>(), detail::lowered_batch<E>(a()).root());
  const std::size_t count = detail::count_of_members(a());
  return eigenpairs<detail::result_batch<detail::real_t<T>, 1>, detail::result_batch<T, 2>>{
      detail::batch_of<detail::real_t<T>, 1>({std::move(found.values), count}),
      detail::batch_of<T, 2>({std::move(found.left), count})};
}

/// A few pairs from one end, in ascending order. A preconditioner may follow. Throws
/// `convergence_error` unless their residuals meet the tolerance.
template <class E, bool IsLargest, class... M>
auto eigh(const matrix_expression<E>& a, const detail::spectrum_end<IsLargest>& which,
          const M&... m) {
  return detail::extreme_pairs<detail::factor_t<E>>(detail::lowered(a()).root(), a().size1(),
                                                    which.request(), m...);
}
template <class T, bool IsLargest, class... M>
auto eigh(const sparse_matrix<T>& a, const detail::spectrum_end<IsLargest>& which, const M&... m) {
  return detail::extreme_pairs<detail::floating_t<T>>(*sparse_operator(a.data()), a.size1(),
                                                      which.request(), m...);
}

/// The same for a function `(const vector<T>& in, vector<T>& out)` of so many entries:
/// `eigh<double>(f, n, smallest{5})`.
template <class T, class Function, bool IsLargest, class... M>
auto eigh(const Function& a, std::size_t order, const detail::spectrum_end<IsLargest>& which,
          const M&... m) {
  const detail::extent size = detail::checked_size(detail::type_of<T>(), order, 1);
  return detail::extreme_pairs<T>(*detail::as_operator<T>(a, {size.rows, size.rows}), order,
                                  which.request(), m...);
}

/// The eigenvalues of any square matrix, in no particular order, and vectors of length 1. Both are
/// complex.
template <class E, detail::if_single<E> = 0> auto eig(const matrix_expression<E>& a) {
  using T = detail::factor_t<E>;
  using Z = std::complex<detail::real_t<T>>;
  return detail::pairs_of<Z, Z>(general_eigenpairs(
      detail::type_of<T>(), detail::lowered(a()).root(), detail::wanted::vectors));
}

/// The values alone.
template <class E, detail::if_single<E> = 0> auto eigvals(const matrix_expression<E>& a) {
  using T = detail::factor_t<E>;
  return vector<std::complex<detail::real_t<T>>>::adopting(
      general_eigenpairs(detail::type_of<T>(), detail::lowered(a()).root(), detail::wanted::values)
          .values);
}

/// The exponential of a square matrix.
template <class E, detail::if_single<E> = 0> auto expm(const matrix_expression<E>& a) {
  using T = detail::factor_t<E>;
  return matrix<T>::adopting(exponential(detail::type_of<T>(), detail::lowered(a()).root()));
}

} // namespace tilia
