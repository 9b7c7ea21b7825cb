#include "support/host_and_device.hpp"
#include "support/rows.hpp"

BOOST_FIXTURE_TEST_SUITE(polynomials, tests::as_users_have_it)

using namespace tests;
using tilia::vector;

BOOST_AUTO_TEST_CASE(polyval_begins_with_the_constant_term) {
  const vector<double> x{0, -2, 0.5};
  BOOST_TEST(holds(polyval(x, vector<int>{1, 2, 3}), {1, 9, 2.75}));
  BOOST_TEST(holds(polyval(x, vector<double>()), {0, 0, 0}));
}

BOOST_AUTO_TEST_CASE(a_circular_convolution_is_a_circulant_product) {
  for (const std::size_t n : {1U, 5U, 150U}) {
    const rows<double> x = pattern<double>(n, 1);
    const std::vector<double> h = pattern<double>(1, n, 2)[0];
    const auto circulant =
        tabulate<double>(n, n, [&](auto i, auto j) { return h[(n + i - j) % n]; });
    const vector<double> found = circular_convolve(column(matrix_of(x), 0), tilia::wrap(h));
    BOOST_TEST(norm_inf(found - column(matrix_of(loop_product(circulant, x)), 0)).value() < 1e-10);
  }
  BOOST_TEST(circular_convolve(vector<float>(), vector<float>()).size() == 0U);
  BOOST_CHECK_EXCEPTION(circular_convolve(vector<float>(2), vector<float>(3)), tilia::shape_error,
                        says("2 and 3"));
}

BOOST_AUTO_TEST_SUITE_END()
