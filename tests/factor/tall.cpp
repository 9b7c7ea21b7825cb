#include "support/hard_matrices.hpp"
#include "support/rows.hpp"
#include "support/ways.hpp"

#include <Eigen/QR>

#include <cmath>
#include <limits>

BOOST_AUTO_TEST_SUITE(tall_least_squares)

using namespace tests;
using tilia::matrix;

namespace {

using tall_types = std::tuple<float, std::complex<double>>;
constexpr Eigen::Index tall_rows = 3000;
constexpr Eigen::Index tall_columns = 12;

template <class T> dense orthonormal(Eigen::Index m, Eigen::Index n) {
  return hard_matrix(family::random, m, n, precision_of<T>, false).householderQr().householderQ() *
         dense::Identity(m, n);
}

/// With singular values from 1 down to 1 / condition.
template <class T> dense with_condition(double condition) {
  dense spread = orthonormal<T>(tall_rows, tall_columns);
  for (Eigen::Index j = 0; j < tall_columns; ++j)
    spread.col(j) *= std::pow(condition, -static_cast<double>(j) / (tall_columns - 1));
  return spread * orthonormal<T>(tall_columns, tall_columns);
}

template <class T>
double relative_error(const matrix<T>& x, const matrix<T>& a, const matrix<T>& b) {
  const auto widened = [](const matrix<T>& m) -> Eigen::MatrixX<std::complex<long double>> {
    return exactly(m).template cast<std::complex<long double>>();
  };
  const auto expected = widened(a).householderQr().solve(widened(b)).eval();
  return static_cast<double>((widened(x) - expected).norm() / expected.norm());
}

} // namespace

BOOST_AUTO_TEST_CASE_TEMPLATE(the_error_is_that_of_householders_method, T, tall_types) {
  constexpr double roundoff = std::numeric_limits<tilia::detail::real_t<T>>::epsilon();
  const tilia::scoped_settings scope(as_usual.settings);
  for (int bits = 0; std::exp2(bits) * std::sqrt(roundoff) < 8; ++bits) {
    const double condition = std::exp2(bits);
    const matrix<T> a = rounded<T, tilia::row_major>(with_condition<T>(condition));
    for (const double residual : {0., 1e-3 / condition}) {
      const dense noise =
          hard_matrix(family::random, tall_rows, 2, precision_of<T>, false).colwise().reverse();
      const matrix<T> b = rounded<T, tilia::row_major>(exactly(a) * dense::Ones(tall_columns, 2) +
                                                       residual * noise);
      const double householders = relative_error<T>(qr(a).solve(b), a, b);
      BOOST_TEST_INFO_SCOPE("condition " << condition << ", residual " << residual);
      BOOST_TEST(relative_error<T>(least_squares(a, b), a, b) <=
                 std::max(2 * householders, roundoff * condition));
    }
  }
}

BOOST_AUTO_TEST_CASE(a_well_conditioned_problem_needs_no_reflectors) {
  const matrix<float> a = rounded<float, tilia::row_major>(with_condition<float>(4));
  const tilia::plan done = tilia::plan_of([&] { least_squares(a, column(a, 0)); });
  BOOST_TEST(!std::ranges::contains(done.kernels, "qr_panel"));
}

BOOST_AUTO_TEST_CASE(extreme_scales_lose_nothing) {
  const tilia::scoped_settings scope(as_usual.settings);
  const matrix<float> level = rounded<float, tilia::row_major>(with_condition<float>(4));
  for (const float of_a : {0x1p-70F, 0x1p-30F, 1.F, 0x1p70F})
    for (const float of_x : {0x1p-40F, 1.F, 0x1p50F}) {
      const matrix<float> a = of_a * level;
      const tilia::vector<float> x = least_squares(a, of_x * row_sum(a));
      BOOST_TEST(norm_inf(x / of_x - 1).value() < 1e-5);
    }
}

BOOST_AUTO_TEST_CASE(a_dependent_column_leaves_the_solution_short) {
  const tilia::scoped_settings scope(as_usual.settings);
  for (std::uint64_t seed = 0; seed < 10; ++seed) {
    matrix<float> a = tilia::random_matrix<float>(4000, 6, seed);
    column(a, 5) = column(a, 0) / 3 + column(a, 1);
    const tilia::vector<float> x = least_squares(a, tilia::random_vector<float>(4000, 99));
    BOOST_TEST(std::abs(x(0) / 3 + x(1) - x(5)) < 1e-4F);
  }
}

BOOST_AUTO_TEST_SUITE_END()
