// What is too near singular to solve, what only seems so, and what Cholesky takes as symmetric.
#include "support/rows.hpp"
#include "support/ways.hpp"

#include <cmath>
#include <random>

BOOST_AUTO_TEST_SUITE(refusals)

using namespace tests;
using tilia::matrix;
using tilia::singular_error;
using tilia::vector;

namespace {

using types = std::tuple<float, double, std::complex<float>>;

template <class T> matrix<T> gaussian(std::size_t m, std::size_t n, std::uint64_t seed) {
  const tilia::scoped_settings scope(on_host.settings);
  return tilia::random_matrix<T>(m, n, seed, tilia::normal{});
}

matrix<double> hilbert(std::size_t n) {
  return matrix_of(tabulate<double>(
      n, n, [](std::size_t i, std::size_t j) { return 1 / static_cast<double>(i + j + 1); }));
}

/// Powers of two over 40 binades, in no order.
vector<float> scales(std::size_t n, std::size_t shift) {
  vector<float> all(n);
  for (std::size_t i = 0; i < n; ++i)
    all(i) = std::ldexp(1.F, static_cast<int>((17 * i + shift) % 41) - 20);
  return all;
}

} // namespace

BOOST_AUTO_TEST_CASE_TEMPLATE(a_matrix_that_is_singular_to_rounding_is_refused, T, types) {
  on_host_and_device([] {
    const matrix<T> counting = matrix<int>{{1, 2, 3}, {4, 5, 6}, {7, 8, 9}};
    BOOST_CHECK_EXCEPTION(inverse(counting), singular_error, says("condition number is about"));
    const matrix<T> magic =
        matrix<int>{{16, 2, 3, 13}, {5, 11, 10, 8}, {9, 7, 6, 12}, {4, 14, 15, 1}};
    BOOST_CHECK_THROW(solve(magic, vector<int>(4, 34)), singular_error);

    const matrix<T> deficient = prod(gaussian<T>(150, 149, 1), gaussian<T>(149, 150, 2));
    const vector<T> b(150, 1);
    BOOST_CHECK_EXCEPTION(solve(deficient, b), singular_error, says("condition number is about"));
    BOOST_TEST(norm_2(lu(deficient).solve(b)).value() > 1e3F);
  });
}

BOOST_AUTO_TEST_CASE_TEMPLATE(no_small_matrix_of_lower_rank_slips_through, T, types) {
  const tilia::scoped_settings scope(on_host.settings);
  std::mt19937 random(1); // NOLINT(cert-msc32-c,cert-msc51-cpp)
  for (int trial = 0; trial < 1500; ++trial) {
    const std::size_t m = 2 + random() % 6;
    const std::size_t n = trial % 3 == 0 ? 2 + random() % 6 : m;
    const auto whole_numbers = [&](std::size_t rows, std::size_t columns) {
      return matrix_of(tabulate<int>(rows, columns, [&](auto...) { return random() % 19; }));
    };
    const std::size_t rank = std::min(m, n) - 1;
    const matrix<T> a = prod(whole_numbers(m, rank), whole_numbers(rank, n));
    BOOST_TEST_INFO(a);
    if (m == n)
      BOOST_CHECK_THROW(inverse(a), singular_error);
    else
      BOOST_TEST(norm_2(least_squares(a, vector<T>(m, 1))).value() < 100);
  }
}

BOOST_AUTO_TEST_CASE(a_fit_with_dependent_columns_is_the_shortest) {
  const tilia::scoped_settings scope(as_usual.settings);
  const matrix<double> x{{1, 1, 0}, {1, 1, 0}, {1, 1, 0}, {1, 0, 1}, {1, 0, 1}, {1, 0, 1}};
  BOOST_TEST(norm_inf(9 * least_squares(x, vector<double>{1, 2, 3, 5, 6, 8}) -
                      vector<double>{25, -7, 32}) < 1e-13);
  BOOST_TEST(norm_inf(least_squares(trans(x), vector<double>{9, 3, 6}) -
                      vector<double>{1, 1, 1, 2, 2, 2}) < 1e-14);
  matrix<float> tall(100000, 3, 1);
  subslice(tall, 0, 3, 33334, 1, 1, 1).clear();
  column(tall, 2) -= column(tall, 1);
  BOOST_TEST(norm_inf(3 * least_squares(tall, vector<float>(100000, 1)) - vector<float>{2, 1, 1}) <
             1e-3F);
}

BOOST_AUTO_TEST_CASE(ill_conditioned_systems_are_solved_while_they_have_digits) {
  on_host_and_device([] {
    BOOST_TEST(holds(solve(diag(vector<float>{1, 0x1p-100}), vector<float>{1, 1}), {1, 0x1p100}));
    // The corner of the inverse is n².
    BOOST_TEST(double{inverse(hilbert(10))(0, 0)} == 100., boost::test_tools::tolerance(1e-3));
    try { // the rounding decides, but an answer must have a digit of that in exact arithmetic
      BOOST_TEST(double{inverse(hilbert(14))(9, 9)} == -5.2547e16,
                 boost::test_tools::tolerance(0.5));
    } catch (const singular_error&) {
    }

    // Ones above the diagonal make errors double from row to row.
    const matrix<double> growing =
        matrix_of(tabulate<double>(90, 90, [](std::size_t i, std::size_t j) {
          return i == j ? 1 : i < j ? -1 : 0;
        }));
    BOOST_CHECK_THROW(solve(growing, prod(growing, column(gaussian<double>(90, 1, 1), 0))),
                      singular_error);
    BOOST_TEST(double{inverse(growing)(0, 89)} == 0x1p88, boost::test_tools::tolerance(1e-12));
  });
}

BOOST_AUTO_TEST_CASE(scaled_rows_and_columns_do_not_count) {
  on_host_and_device([] {
    for (const auto& [m, n] : {std::pair(60U, 60U), std::pair(9U, 9U), std::pair(70U, 60U)})
      for (const int sides : {1, 2, 3}) {
        BOOST_TEST_INFO_SCOPE(m << 'x' << n << ", sides " << sides);
        const vector<float> down = sides != 2 ? scales(m, 0) : vector<float>(m, 1);
        const vector<float> across = sides != 1 ? scales(n, 5) : vector<float>(n, 1);
        const matrix<float> a = element_prod(outer_prod(down, across), gaussian<float>(m, n, 3));
        const vector<float> b = prod(a, element_div(1, across));
        const vector<float> ones(n, 1);
        BOOST_TEST(norm_inf(element_prod(least_squares(a, b), across) - ones) < 0.1F);
        if (m == n)
          BOOST_TEST(norm_inf(element_prod(solve(a, b), across) - ones) < 0.1F);
        const vector<float> shortest = least_squares(trans(a), across);
        BOOST_TEST(norm_inf(element_div(prod(trans(a), shortest), across) - ones) < 0.1F);
      }
    // Without scaling, the first of these has a zero pivot, and the second overflows.
    const matrix<double> lopsided{{1, 1e20, 1e20}, {1, 1, 0}, {1, 0, 1}};
    BOOST_TEST(norm_inf(solve(lopsided, vector<double>{2e20, 2, 2}) - vector<double>(3, 1)) <
               1e-14);
    const matrix<float> huge{{3e38F, 3e38F}, {-3e38F, 3e38F}};
    BOOST_TEST(norm_inf(solve(huge, vector<float>{3e38F, 0}) - vector<float>(2, 0.5)) < 1e-6F);
    // The first row is the pivot only because it is large.
    const matrix<double> textbook{{1, 1e20}, {1, 1}};
    const vector<double> b{1e20, 2};
    BOOST_TEST(norm_inf(solve(textbook, b) - vector<double>(2, 1)) < 1e-14);
    BOOST_TEST(norm_inf(least_squares(textbook, b) - vector<double>(2, 1)) < 1e-14);
  });
}

BOOST_AUTO_TEST_CASE(cholesky_takes_a_symmetric_matrix_or_a_lower_triangle) {
  on_host_and_device([] {
    for (matrix<float> a : {matrix<float>{{4, 100}, {1, 3}}, matrix<float>{{4, 1}, {0, 3}},
                            matrix<float>{{4, NAN}, {1, 3}}}) {
      BOOST_CHECK_EXCEPTION(cholesky(a), tilia::error, says("not symmetric"));
      BOOST_CHECK_EXCEPTION(inplace_cholesky(a), tilia::error, says("not symmetric"));
      BOOST_TEST(a(0, 0) == 4);
    }
    using complex = std::complex<float>;
    BOOST_CHECK_THROW(cholesky(matrix<complex>{{4, {1, 1}}, {{1, 1}, 3}}), tilia::error);

    const rows<float> root{{2, 0}, {1, 2}};
    BOOST_TEST(holds(cholesky(matrix<float>{{4, 0}, {2, 5}}).lower(), root));
    BOOST_TEST(holds(cholesky(matrix<float>{{4, 2.00001F}, {2, 5}}).lower(), root));
    BOOST_TEST(holds(cholesky(symmetric(matrix<float>{{4, 2}, {9, 5}}, tilia::upper_tag())).lower(),
                     root));
    matrix<float> stored{{4, 100}, {2, 5}};
    inplace_cholesky(stored, tilia::lower_tag());
    BOOST_TEST(holds(stored, {{2, 100}, {1, 2}}));
  });
}

BOOST_AUTO_TEST_CASE(a_matrix_whose_factors_grow_is_solved_all_the_same) {
  on_host_and_device([] {
    for (const std::size_t n :
         {60U, 70U, 100U}) { // Wilkinson's, whose last column doubles at each step
      const matrix<double> a = matrix_of(tabulate<double>(n, n, [&](std::size_t i, std::size_t j) {
        return i == j || j == n - 1 ? 1 : i > j ? -1 : 0;
      }));
      const vector<double> x = column(gaussian<double>(n, 1, 1), 0);
      BOOST_TEST(norm_inf(solve(a, prod(a, x)) - x) < 1e-11);
    }
  });
}

BOOST_AUTO_TEST_CASE(a_fit_is_refused_if_its_residual_leaves_no_digit) {
  on_host_and_device([] {
    constexpr float e = 0x1p-14F;
    const matrix<float> a{{1, 1}, {1, 1 + e}, {1, 1 - e}, {1, 1}};
    BOOST_CHECK_THROW(least_squares(a, vector<float>{102, -98 + e, -98 - e, 102}), singular_error);
    BOOST_TEST(norm_inf(least_squares(a, vector<float>{2, 2 + e, 2 - e, 2}) - vector<float>(2, 1)) <
               0.05F);
    // A solution of zero has no digits to lose.
    const matrix<float> mild{{1, 1}, {1, 1.01F}, {1, 0.99F}, {1, 1}};
    BOOST_TEST(norm_inf(least_squares(mild, vector<float>{1, -1, -1, 1})) < 0.01F);
  });
}

BOOST_AUTO_TEST_SUITE_END()
