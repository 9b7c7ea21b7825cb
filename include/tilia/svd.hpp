// The singular value decomposition, and what follows from it. Integers are taken as double.
#pragma once

#include <tilia/eigenvalues.hpp>
#include <tilia/qr.hpp>

#include <cstddef>
#include <optional>
#include <utility>

namespace tilia {

/// A = `left`·diag(`values`)·`right`ᴴ. The values descend, and both matrices have orthonormal
/// columns.
template <class Values, class Vectors> struct singular_triplets {
  Vectors left;
  Values values;
  Vectors right;
};

namespace detail {

template <class T> auto triplets_of(decomposition found) {
  using values = vector<real_t<T>>;
  return singular_triplets<values, matrix<T>>{matrix<T>::adopting(std::move(found.left)),
                                              values::adopting(std::move(found.values)),
                                              matrix<T>::adopting(std::move(found.right))};
}

} // namespace detail

/// The thin decomposition of an m×n matrix, which has min(m, n) values.
template <class E, detail::if_single<E> = 0> auto svd(const matrix_expression<E>& a) {
  using T = detail::factor_t<E>;
  return detail::triplets_of<T>(singular_triplets_of(
      detail::type_of<T>(), detail::lowered(a()).root(), detail::wanted::vectors));
}

/// The same with square matrices: `left` is m×m and `right` is n×n.
template <class E, detail::if_single<E> = 0> auto full_svd(const matrix_expression<E>& a) {
  auto found = svd(a);
  for (auto* const basis : {&found.left, &found.right})
    if (const std::size_t order = basis->size1(); basis->size2() < order) {
      auto square = qr(*basis).q(order);
      subrange(square, 0, order, 0, basis->size2()) = *basis;
      *basis = std::move(square);
    }
  return found;
}

/// The values alone.
template <class E, detail::if_single<E> = 0> auto svdvals(const matrix_expression<E>& a) {
  using T = detail::factor_t<E>;
  return vector<detail::real_t<T>>::adopting(singular_triplets_of(detail::type_of<T>(),
                                                                  detail::lowered(a()).root(),
                                                                  detail::wanted::values)
                                                 .values);
}

/// The batches of each member's three parts.
template <class E, detail::if_batched<E> = 0> auto svd(const matrix_expression<E>& a) {
  using T = detail::factor_t<E>;
  detail::decomposition found =
      members_triplets(detail::type_of<T>(), detail::lowered_batch<E>(a()).root());
  const std::size_t count = detail::count_of_members(a());
  return singular_triplets<detail::result_batch<detail::real_t<T>, 1>, detail::result_batch<T, 2>>{
      detail::batch_of<T, 2>({std::move(found.left), count}),
      detail::batch_of<detail::real_t<T>, 1>({std::move(found.values), count}),
      detail::batch_of<T, 2>({std::move(found.right), count})};
}

/// The largest few triplets of a dense or a sparse matrix.
template <class E> auto svd(const matrix_expression<E>& a, const largest& which) {
  using T = detail::factor_t<E>;
  return detail::triplets_of<T>(
      largest_triplets(detail::type_of<T>(), *detail::as_operator<T>(a(), {}), which.request()));
}
template <class U> auto svd(const sparse_matrix<U>& a, const largest& which) {
  using T = detail::floating_t<U>;
  return detail::triplets_of<T>(
      largest_triplets(detail::type_of<T>(), *sparse_operator(a.data()), which.request()));
}

/// The number of singular values above `tolerance` times the largest. Unless it is given, that is
/// 4·ε·√max(m, n).
template <class E, detail::if_approximate<E> = 0>
std::size_t rank(const matrix_expression<E>& a, std::optional<double> tolerance = {}) {
  return numerical_rank(detail::type_of<detail::factor_t<E>>(), detail::lowered(a()).root(),
                        tolerance);
}

/// The pseudoinverse, in which the other singular values count as zero.
template <class E, detail::if_approximate<E> = 0>
auto pinv(const matrix_expression<E>& a, std::optional<double> tolerance = {}) {
  using T = detail::factor_t<E>;
  return matrix<T>::adopting(
      pseudoinverse(detail::type_of<T>(), detail::lowered(a()).root(), tolerance));
}

/// Orthonormal columns that span the solutions of A·x = 0, to that tolerance.
template <class E, detail::if_approximate<E> = 0>
auto null_space(const matrix_expression<E>& a, std::optional<double> tolerance = {}) {
  using T = detail::factor_t<E>;
  return matrix<T>::adopting(
      null_space_basis(detail::type_of<T>(), detail::lowered(a()).root(), tolerance));
}

} // namespace tilia
