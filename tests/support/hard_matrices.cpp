#include "support/hard_matrices.hpp"

namespace tests {
namespace {

dense random_entries(Eigen::Index m, Eigen::Index n, bool complex, std::mt19937& engine) {
  std::uniform_real_distribution<double> uniform(-1, 1);
  return dense::NullaryExpr(m, n, [&] {
    const double real = uniform(engine);
    return std::complex<double>(real, complex ? uniform(engine) : 0);
  });
}

/// Multiplies from the left by a few random reflections, which keeps the singular values.
dense reflected(dense a, bool complex, std::mt19937 engine) {
  for (int round = 0; round < 8; ++round) {
    const dense v = random_entries(a.rows(), 1, complex, engine).normalized();
    a -= times(2 * v, times(v.adjoint(), a));
  }
  return a;
}

dense with_condition(double condition, Eigen::Index m, Eigen::Index n, bool complex,
                     bool definite) {
  const Eigen::Index steps = std::min(m, n);
  dense a = dense::Zero(m, n);
  for (Eigen::Index i = 0; i < steps; ++i)
    a(i, i) =
        std::pow(condition, -static_cast<double>(i * 7919 % steps) / static_cast<double>(steps));
  return reflected(reflected(a, complex, std::mt19937(1)).adjoint(), complex,
                   std::mt19937(definite ? 1 : 2))
      .adjoint();
}

} // namespace

dense times(const dense& a, const dense& b) { return a * b; }

dense hard_matrix(family kind, Eigen::Index m, Eigen::Index n, const precision& type,
                  bool definite) {
  if (kind == family::ill_conditioned)
    return with_condition(std::sqrt(0.1 / type.epsilon), m, n, type.complex, definite);
  if (kind == family::nearly_singular) // rounding must leave a definite one definite
    return with_condition((definite ? 0.01 : 0.1) / type.epsilon, m, n, type.complex, definite);

  std::mt19937 engine(static_cast<unsigned>(m + 1000 * n));
  dense a = random_entries(m, n, type.complex, engine);
  if (definite)
    a = times(a, a.adjoint()) / static_cast<double>(n) + dense::Identity(n, n) / 8;
  if (kind == family::graded)
    for (Eigen::Index i = 0; i < m; ++i)
      for (Eigen::Index j = 0; j < n; ++j)
        a(i, j) *= std::ldexp(1., static_cast<int>(i % 21 + j % 21) - 20);
  if (kind == family::tiny || kind == family::huge) // so that squares are out of range
    a *= std::ldexp(1., type.largest_exponent * (kind == family::tiny ? -3 : 3) / 4);
  return a;
}

} // namespace tests
