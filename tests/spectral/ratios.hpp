// LAPACK's test ratios, computed by Eigen in double, and matrices on which decompositions have
// failed.
#pragma once

#include "support/host_and_device.hpp"
#include "support/rows.hpp"

#include <Eigen/QR>
#include <tilia/adapters/eigen.hpp>

#include <complex>
#include <limits>
#include <random>
#include <string>
#include <vector>

namespace tests {

template <class T>
constexpr double epsilon_for = std::numeric_limits<tilia::detail::real_t<T>>::epsilon();

template <class E> Eigen::MatrixXcd widened(const E& ours) {
  Eigen::Matrix<typename E::value_type, Eigen::Dynamic, Eigen::Dynamic> copied;
  copy(ours, copied);
  return copied.template cast<std::complex<double>>();
}

template <class T> tilia::matrix<T> narrowed_to(const Eigen::MatrixXcd& entries) {
  if constexpr (tilia::detail::is_complex<T>)
    return tilia::wrap(entries);
  else
    return real(tilia::wrap(entries));
}

inline double one_norm(const Eigen::MatrixXcd& a) {
  return a.size() != 0 ? a.cwiseAbs().colwise().sum().maxCoeff() : 0;
}

/// Each of these must be below 30.
template <class T>
double residual_ratio(const Eigen::MatrixXcd& a, const Eigen::MatrixXcd& rebuilt) {
  const double error = one_norm(a - rebuilt);
  return error != 0 ? error / one_norm(a) / static_cast<double>(std::max(a.rows(), a.cols())) /
                          epsilon_for<T>
                    : 0;
}
template <class T> double orthogonality_ratio(const Eigen::MatrixXcd& q) {
  return one_norm(q.adjoint() * q - Eigen::MatrixXcd::Identity(q.cols(), q.cols())) /
         static_cast<double>(q.rows()) / epsilon_for<T>;
}

/// Its entries are complex only if T is.
template <class T> Eigen::MatrixXcd normal_entries(Eigen::Index m, Eigen::Index n, unsigned seed) {
  std::minstd_rand random(seed);
  std::normal_distribution draw;
  return Eigen::MatrixXcd::NullaryExpr(m, n, [&] {
    return std::complex(draw(random), tilia::detail::is_complex<T> ? draw(random) : 0);
  });
}

template <class T> Eigen::MatrixXcd random_basis(Eigen::Index m, Eigen::Index n, unsigned seed) {
  return normal_entries<T>(m, n, seed).householderQr().householderQ() *
         Eigen::MatrixXcd::Identity(m, n);
}

/// Calls `test` with each kind of m×n matrix. Those that are square are Hermitian if that is
/// wanted.
template <class T, class Test>
void for_each_hard_matrix(Eigen::Index m, Eigen::Index n, bool is_hermitian, Test test) {
  const Eigen::Index k = std::min(m, n);
  const auto with_values = [&](auto value_at) -> Eigen::MatrixXcd {
    return random_basis<T>(m, k, 1) *
           Eigen::VectorXcd::NullaryExpr(
               k, [&](Eigen::Index i) { return value_at(static_cast<double>(i)); })
               .asDiagonal() *
           random_basis<T>(n, k, is_hermitian ? 1 : 2).adjoint();
  };
  const auto with_entries = [&](auto entry_at) -> Eigen::MatrixXcd {
    return Eigen::MatrixXcd::NullaryExpr(
        m, n, [&](Eigen::Index i, Eigen::Index j) { return std::complex<double>(entry_at(i, j)); });
  };
  const Eigen::MatrixXcd random = normal_entries<T>(m, n, 3);
  const double far = sizeof(tilia::detail::real_t<T>) == 4 ? 1e30 : 1e290;
  const std::vector<std::pair<std::string, Eigen::MatrixXcd>> all{
      {"random", random},
      {"huge", random * far},
      {"tiny", random / far},
      {"geometric values",
       with_values([&](double i) { return std::pow(epsilon_for<T>, i / static_cast<double>(k)); })},
      {"clustered", with_values([](double i) { return 1 + (i == 0 ? 1 : i * epsilon_for<T>); })},
      {"of rank 3", with_values([](double i) { return i < 3 ? i + 1 : 0; })},
      {"graded", with_entries([&](auto i, auto j) {
         return random(i, j) * std::pow(0.6, static_cast<double>(i + j));
       })},
      {"graded upwards", with_entries([&](auto i, auto j) {
         return random(i, j) * std::pow(0.8, static_cast<double>(m + n - i - j));
       })},
      {"with columns of zeros",
       with_entries([&](auto i, auto j) { return j % 3 != 0 && i % 3 != 0 ? random(i, j) : 0; })},
      {"glued Wilkinson", with_entries([](auto i, auto j) {
         return i == j                     ? std::abs(static_cast<double>(i % 21 - 10))
                : std::abs(i - j) != 1     ? 0
                : std::max(i, j) % 21 == 0 ? std::sqrt(epsilon_for<T>)
                                           : 1;
       })},
      {"ones", Eigen::MatrixXcd::Ones(m, n)},
      {"zeros", Eigen::MatrixXcd::Zero(m, n)}};
  for (const auto& [name, entries] : all)
    BOOST_TEST_CONTEXT(name << ", " << m << 'x' << n) {
      test(narrowed_to<T>(is_hermitian ? Eigen::MatrixXcd(entries / 2 + entries.adjoint() / 2)
                                       : entries));
    }
}

template <class T, class Pairs> void check_pairs(const tilia::matrix<T>& a, const Pairs& found) {
  const Eigen::MatrixXcd w = widened(found.values);
  const Eigen::MatrixXcd v = widened(found.vectors);
  BOOST_TEST(residual_ratio<T>(widened(a), v * w.col(0).asDiagonal() * v.adjoint()) < 30);
  BOOST_TEST(orthogonality_ratio<T>(v) < 30);
  BOOST_TEST(std::ranges::is_sorted(Eigen::VectorXd(w.real())));
}

template <class T, class Triplets>
void check_triplets(const tilia::matrix<T>& a, const Triplets& found) {
  const Eigen::MatrixXcd u = widened(found.left);
  const Eigen::MatrixXcd s = widened(found.values);
  const Eigen::MatrixXcd w = widened(found.right);
  BOOST_TEST(residual_ratio<T>(widened(a), u * s.col(0).asDiagonal() * w.adjoint()) < 30);
  BOOST_TEST(std::max(orthogonality_ratio<T>(u), orthogonality_ratio<T>(w)) < 30);
  BOOST_TEST((std::ranges::is_sorted(Eigen::VectorXd(s.real()), std::greater()) &&
              s.real().minCoeff() >= 0));
}

} // namespace tests
