// Approximate inverses of sparse matrices, which make iterations converge sooner.
#pragma once

#include <tilia/detail/linear_operator.hpp>
#include <tilia/sparse.hpp>
#include <tilia/triangular.hpp>

#include <cstddef>
#include <ostream>
#include <utility>
#include <vector>

namespace tilia {

/// It is made once, and serves any number of solves and threads. Copies are cheap.
template <class T> class preconditioner {
public:
  using value_type = T;

  explicit preconditioner(detail::operator_pointer inverse) : inverse_(std::move(inverse)) {}

  // It is never moved from, so that it can always be used.
  preconditioner(const preconditioner&) = default;
  preconditioner& operator=(const preconditioner&) = default;
  ~preconditioner() = default;

  /// Applies it to a vector, or to each column of a matrix.
  template <class B, int Rank> auto solve(const expression<B, Rank>& b) const {
    detail::solution_for<T, B> x = b;
    apply_in_place(*inverse_, detail::target_of(x));
    return x;
  }

  const detail::operator_pointer& data() const { return inverse_; }

private:
  detail::operator_pointer inverse_;
};

namespace detail {

template <class T> sparse_pointer floating_data(const sparse_matrix<T>& a) {
  return data_as<floating_t<T>>(a);
}
template <class T> using preconditioner_for = preconditioner<floating_t<T>>;

} // namespace detail

/// Divides by the diagonal.
template <class T> auto jacobi(const sparse_matrix<T>& a) {
  return detail::preconditioner_for<T>(make_jacobi(*detail::floating_data(a)));
}

/// Multiplies by the inverses of the square blocks on the diagonal.
template <class T> auto block_jacobi(const sparse_matrix<T>& a, std::size_t block_size = 4) {
  return detail::preconditioner_for<T>(make_block_jacobi(*detail::floating_data(a), block_size));
}

/// So many steps of Chebyshev's iteration, for a positive definite matrix.
template <class T> auto chebyshev(const sparse_matrix<T>& a, std::size_t degree = 4) {
  return detail::preconditioner_for<T>(make_chebyshev(detail::floating_data(a), degree));
}

/// LU factors that keep only the positions which A stores.
template <class T> auto ilu(const sparse_matrix<T>& a) {
  return detail::preconditioner_for<T>(make_ilu(*detail::floating_data(a)));
}

/// LU factors with fill. Entries below `drop` times their row's norm are dropped, and each row of
/// each factor keeps so many of the largest beside the diagonal.
template <class T>
auto ilut(const sparse_matrix<T>& a, std::size_t entries_per_row = 20, double drop = 1e-4) {
  return detail::preconditioner_for<T>(make_ilut(*detail::floating_data(a), entries_per_row, drop));
}

/// Factors with no fill for a positive definite matrix, of which it reads the lower triangle.
template <class T> auto ichol(const sparse_matrix<T>& a) {
  return detail::preconditioner_for<T>(make_ichol(*detail::floating_data(a)));
}

/// A sparse approximation to the inverse of the Cholesky factor. It too reads the lower triangle.
template <class T> auto fsai(const sparse_matrix<T>& a) {
  return detail::preconditioner_for<T>(make_fsai(*detail::floating_data(a)));
}

/// One V-cycle of algebraic multigrid, by smoothed aggregation.
template <class T> class multigrid : public preconditioner<T> {
public:
  using preconditioner<T>::preconditioner;

  /// Takes a matrix with new values, and keeps the transfers between the levels.
  void update(const sparse_matrix<T>& a) {
    *this = multigrid(updated_multigrid(*this->data(), a.data()));
  }

  /// The number of unknowns on each level, from the finest.
  std::vector<std::size_t> sizes() const { return multigrid_sizes(*this->data()); }

  /// Prints a line for each level.
  friend std::ostream& operator<<(std::ostream& out, const multigrid& levels) {
    return out << describe_multigrid(*levels.data());
  }
};

/// Multigrid for a matrix in which each point of a mesh has so many neighbouring unknowns.
template <class T> auto amg(const sparse_matrix<T>& a, std::size_t block_size = 1) {
  return multigrid<detail::floating_t<T>>(
      make_multigrid(detail::floating_data(a), block_size, nullptr));
}

/// The columns of `near_null_space` are vectors that A nearly takes to zero, such as the rigid
/// motions of a solid.
template <class T, class E, int Rank>
auto amg(const sparse_matrix<T>& a, std::size_t block_size,
         const expression<E, Rank>& near_null_space) {
  static_assert(detail::is_complex<T> || !detail::is_complex<detail::value_t<E>>,
                "tilia: a real matrix takes a real near-null space");
  return multigrid<detail::floating_t<T>>(make_multigrid(
      detail::floating_data(a), block_size, &detail::lowered(near_null_space()).root()));
}

} // namespace tilia
