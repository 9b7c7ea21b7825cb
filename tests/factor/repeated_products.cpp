#include "support/host_and_device.hpp"
#include "support/rows.hpp"

#include <cmath>
#include <numbers>

BOOST_FIXTURE_TEST_SUITE(repeated_products, tests::as_users_have_it)

using namespace tests;
using tilia::matrix;

BOOST_AUTO_TEST_CASE(the_power_iteration_finds_the_largest_modulus) {
  const matrix<double> a{{-5, 1, 2}, {0, 2, 1}, {0, 0, 1}}; // its diagonal has the eigenvalues
  for (const auto& found :
       {power_iteration(a, 1e-12), power_iteration(tilia::sparse_matrix<double>(a), 1e-12)}) {
    BOOST_TEST(found.end.converged);
    BOOST_TEST(std::abs(found.modulus - 5) < 1e-10);
    BOOST_TEST(std::abs(std::abs(found.vector(0)) - 1) < 1e-10);
  }
  BOOST_TEST(!power_iteration(a, 1e-12, 3).end.converged);
  BOOST_TEST(power_iteration(matrix<float>(2, 2)).modulus == 0);
  BOOST_TEST(power_iteration(matrix<float>()).modulus == 0);
  BOOST_CHECK_EXCEPTION(power_iteration(matrix<float>(2, 3)), tilia::shape_error, says("2x3"));
}

BOOST_AUTO_TEST_CASE(lanczos_comes_from_below_and_survives_a_breakdown) {
  constexpr std::size_t n = 40;
  const matrix<double> a =
      matrix_of(tabulate<double>(n, n, [](auto i, auto j) { return i + 1 == j || j + 1 == i; }));
  const auto largest = [](double k) { return 2 * std::cos(k * std::numbers::pi / (n + 1)); };
  const auto [values, vectors] = lanczos(tilia::sparse_matrix<double>(a), 2);
  BOOST_TEST(std::abs(values(1) - largest(1)) + std::abs(values(0) - largest(2)) < 1e-13);
  BOOST_TEST(norm_1(prod(a, vectors) - prod(vectors, diag(values))).value() < 1e-12);
  const double rough = lanczos(a, 1, 10).values(0);
  BOOST_TEST((1.8 < rough && rough < largest(1)));

  BOOST_TEST(norm_inf(lanczos(tilia::identity_matrix<float>(5), 3).values - 1).value() < 1e-5);
  BOOST_TEST(holds(lanczos(matrix<float>(3, 3), 2).values, {0, 0}));
  BOOST_TEST(lanczos(matrix<float>(), 0).values.size() == 0U);
  BOOST_CHECK_THROW(lanczos(matrix<float>(2, 2, NAN), 1), tilia::error);
  BOOST_CHECK_EXCEPTION(lanczos(a, 41), tilia::shape_error, says("40x40"));
}

BOOST_AUTO_TEST_CASE(nmf_recovers_a_product_of_positive_factors) {
  const rows<double> v =
      loop_product<double>({{1, 2}, {3, 1}, {0, 0}, {2, 5}}, {{1, 0.5, 2}, {3, 1, 0.25}});
  matrix<double> w = tilia::random_matrix<double>(4, 2, 1);
  matrix<double> h = tilia::random_matrix<double>(2, 3, 2);
  BOOST_TEST(nmf(matrix_of(v), w, h, {1e-6}).converged);
  BOOST_TEST(
      norm_frobenius(matrix_of(loop_product(rows_of(w), rows_of(h))) - matrix_of(v)).value() <
      1e-4);
  BOOST_TEST((all(w >= 0) && all(h >= 0)));

  BOOST_CHECK_EXCEPTION(nmf(-matrix_of(v), w, h), tilia::error, says("at least 0"));
  BOOST_CHECK_THROW(nmf(matrix_of(v), h, w), tilia::shape_error);
}

BOOST_AUTO_TEST_SUITE_END()
