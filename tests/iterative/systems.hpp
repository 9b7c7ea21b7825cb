// Sparse systems, and their true residuals by Eigen.
#pragma once

#include "support/host_and_device.hpp"
#include "support/rows.hpp"

#include <Eigen/SparseCore>
#include <tilia/adapters/eigen.hpp>
#include <tilia/adapters/eigen_sparse.hpp>

#include <array>
#include <cmath>
#include <functional>
#include <vector>

namespace tests {

template <class T> using eigen_column = Eigen::Matrix<T, Eigen::Dynamic, 1>;

/// Diffusion on a grid, with a coefficient for the link from each cell along each axis. `turn`
/// multiplies the links to later cells, and its conjugate those to earlier ones. `drift` is taken
/// from the first and added to the second.
template <class T> struct grid_problem {
  std::array<int, 3> sides;
  T turn = 1;
  T drift = 0;
  /// With open walls the matrix is definite, and without them constants are in its null space.
  bool has_open_walls = true;
  std::function<double(int cell, std::size_t axis)> coefficient = [](int, std::size_t) {
    return 1.;
  };

  tilia::sparse_matrix<T> matrix() const {
    const int order = sides[0] * sides[1] * sides[2];
    const std::array steps{1, sides[0], sides[0] * sides[1]};
    std::vector<tilia::triplet<T>> entries;
    for (int i = 0; i < order; ++i)
      for (std::size_t axis = 0; axis < 3; ++axis) {
        const auto k = static_cast<tilia::detail::real_t<T>>(coefficient(i, axis));
        const int place = i / steps.at(axis) % sides.at(axis);
        const int j = i + steps.at(axis);
        if (place + 1 < sides.at(axis))
          entries.insert(entries.end(), {{i, i, k},
                                         {j, j, k},
                                         {i, j, -k * turn - drift},
                                         {j, i, -k * Eigen::numext::conj(turn) + drift}});
        if (has_open_walls && sides.at(axis) > 1 && (place == 0 || place + 1 == sides.at(axis)))
          entries.emplace_back(i, i, k);
      }
    return {static_cast<std::size_t>(order), static_cast<std::size_t>(order), entries};
  }
};

template <class T> tilia::sparse_matrix<T> poisson(int x, int y = 1, int z = 1) {
  return grid_problem<T>{{x, y, z}}.matrix();
}

template <class T> tilia::vector<T> wavy(std::size_t n) {
  std::vector<T> entries(n);
  for (std::size_t i = 0; i < n; ++i)
    entries[i] = static_cast<tilia::detail::real_t<T>>(1 + std::sin(static_cast<double>(i * i)));
  return entries;
}

template <class T> Eigen::SparseMatrix<T> in_eigen(const tilia::sparse_matrix<T>& a) {
  Eigen::SparseMatrix<T> made;
  copy(a, made);
  return made;
}

template <class T> eigen_column<T> in_eigen(const tilia::vector<T>& x) {
  eigen_column<T> made;
  copy(x, made);
  return made;
}

template <class A, class T>
double relative_residual(const tilia::sparse_matrix<A>& a, const tilia::vector<T>& b,
                         const tilia::vector<T>& x) {
  return (in_eigen(b) - in_eigen(tilia::sparse_matrix<T>(a)) * in_eigen(x)).stableNorm() /
         in_eigen(b).stableNorm();
}

/// Iterates from zero, checks the true residual, and gives the iterations.
template <class A, class T, class Method, class... M>
std::size_t iterations_for(const tilia::sparse_matrix<A>& a, const tilia::vector<T>& b,
                           const Method& method, const M&... m) {
  tilia::vector<T> x(a.size2());
  const tilia::convergence end = iterate(a, b, x, method, m...);
  BOOST_TEST(end.converged);
  BOOST_TEST(relative_residual(a, b, x) <=
             1.1 * method.tolerance.value_or(sizeof(tilia::detail::real_t<T>) == 4 ? 1e-4 : 1e-8));
  return end.iterations;
}

template <class Test> void for_each_method(Test test) {
  BOOST_TEST_CONTEXT("cg") { test(tilia::cg()); }
  BOOST_TEST_CONTEXT("minres") { test(tilia::minres()); }
  BOOST_TEST_CONTEXT("bicgstab") { test(tilia::bicgstab()); }
  BOOST_TEST_CONTEXT("gmres") { test(tilia::gmres()); }
  BOOST_TEST_CONTEXT("lsqr") { test(tilia::lsqr()); }
}

} // namespace tests
