// Test matrices and residuals after the manner of LAPACK's own tests, computed by Eigen.
#pragma once

#include <tilia/adapters/eigen.hpp>
#include <tilia/tilia.hpp>

#include <Eigen/Core>

#include <cmath>
#include <complex>
#include <limits>
#include <random>
#include <vector>

namespace tests {

using dense = Eigen::MatrixXcd;

/// The most that a residual may be, in units of n·u times the sizes involved.
constexpr double threshold = 30;

template <class T>
constexpr double epsilon = std::numeric_limits<tilia::detail::real_t<T>>::epsilon() / 2;

inline double norm(const dense& a) {
  return a.size() == 0 ? 0 : a.cwiseAbs().colwise().sum().maxCoeff();
}

/// In a source file of its own, since it is slow to compile.
dense times(const dense& a, const dense& b);

template <class T, class Layout = tilia::row_major>
tilia::matrix<T, Layout> rounded(const dense& a) {
  tilia::matrix<T, Layout> result(static_cast<std::size_t>(a.rows()),
                                  static_cast<std::size_t>(a.cols()));
  for (unsigned i = 0; i < result.size1(); ++i)
    for (unsigned j = 0; j < result.size2(); ++j)
      result(i, j) = tilia::detail::narrowed<T>(a(i, j));
  return result;
}

template <class T, class Layout> dense exactly(const tilia::matrix<T, Layout>& a) {
  dense result(a.size1(), a.size2());
  for (unsigned i = 0; i < a.size1(); ++i)
    for (unsigned j = 0; j < a.size2(); ++j)
      result(i, j) = a(i, j);
  return result;
}

enum class family { random, graded, ill_conditioned, nearly_singular, tiny, huge };
inline const std::vector families{family::random,          family::graded, family::ill_conditioned,
                                  family::nearly_singular, family::tiny,   family::huge};

struct precision {
  bool complex;
  double epsilon;
  int largest_exponent;
};
template <class T>
constexpr precision precision_of{tilia::detail::is_complex<T>, epsilon<T>,
                                 std::numeric_limits<tilia::detail::real_t<T>>::max_exponent};

/// With `definite`, it is Hermitian and positive definite.
dense hard_matrix(family kind, Eigen::Index m, Eigen::Index n, const precision& type,
                  bool definite = false);

/// ‖B − A·X‖ / (‖A‖·‖X‖·u), for the worst column. LAPACK does not divide this one by n.
template <class T> double solution_ratio(const dense& a, const dense& x, const dense& b) {
  const dense residual = b - times(a, x);
  double worst = 0;
  for (Eigen::Index j = 0; j < b.cols(); ++j) {
    const double ratio = norm(residual.col(j)) / norm(a) / norm(x.col(j)) / epsilon<T>;
    worst = ratio <= worst ? worst : ratio;
    if (std::isnan(ratio))
      break;
  }
  return worst;
}

/// ‖A − L·R‖ / (n·‖A‖·u).
template <class T> double factor_ratio(const dense& a, const dense& left, const dense& right) {
  return norm(a - times(left, right)) / norm(a) /
         static_cast<double>(std::max(a.rows(), a.cols())) / epsilon<T>;
}

} // namespace tests
