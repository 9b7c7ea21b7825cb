#include "iterative/systems.hpp"

BOOST_FIXTURE_TEST_SUITE(sparse_solve, tests::as_users_have_it)

using namespace tests;
using tilia::matrix;
using tilia::sparse_matrix;
using tilia::vector;

namespace {

using complex = std::complex<double>;

/// The last method that `solve` took.
template <class A, class T = A>
std::string method_for(const sparse_matrix<A>& a, double most_residual = 1e-10) {
  const vector<T> b = wavy<T>(a.size1());
  vector<T> x;
  const tilia::plan done = tilia::plan_of([&] { x = solve(a, b); });
  BOOST_TEST(relative_residual(a, b, x) <= most_residual);
  return done.methods.back();
}

} // namespace

BOOST_AUTO_TEST_CASE(a_small_system_is_factored) {
  const auto a = poisson<double>(20, 20);
  BOOST_TEST(method_for(a) == "sparse cholesky");
  BOOST_TEST(method_for(0x1p600 * a) == "sparse cholesky");
  BOOST_TEST(method_for(poisson<float>(20, 20), 1e-4) == "sparse cholesky");
  BOOST_TEST((method_for<int, complex>(poisson<int>(20, 20))) == "sparse cholesky");
  BOOST_TEST(method_for(grid_problem<complex>{{9, 8, 1}, std::polar(1., 0.4)}.matrix()) ==
             "sparse cholesky");
  BOOST_TEST(method_for(a - sparse_diagonal(vector<double>(400, 1.3))) == "sparse lu");
  BOOST_TEST(method_for(0x1p-600 * grid_problem<complex>{{9, 8, 1}, 1, {0.2, 0.3}}.matrix()) ==
             "sparse lu");
  BOOST_TEST(
      holds(solve(sparse_matrix<double>(2, 2, {{0, 1, 1}, {1, 0, 0x1p-100}}), vector<double>{3, 1}),
            {0x1p100, 3}));
  BOOST_TEST(solve(sparse_matrix<double>(), vector<double>()).size() == 0U);
}

BOOST_AUTO_TEST_CASE(a_large_system_is_iterated_on) {
  BOOST_TEST(method_for(poisson<double>(28, 28, 28)) == "cg with amg");
  BOOST_TEST(method_for(poisson<float>(28, 28, 28), 1e-4) == "cg with amg");
  BOOST_TEST(method_for(grid_problem<double>{{28, 28, 28}, 1, 0.1}.matrix()) == "gmres with amg");
}

BOOST_AUTO_TEST_CASE(factors_take_over_where_an_iteration_fails) {
  const auto a = poisson<double>(21, 21, 21);
  BOOST_TEST(method_for(a - sparse_diagonal(diag(a)) +
                        sparse_diagonal(vector<double>(a.size1(), 0.37))) == "sparse lu");
}

BOOST_AUTO_TEST_CASE(kept_factors_solve_for_many_sides) {
  const auto a = poisson<double>(3);
  const matrix<double> sides{{1, 0}, {0, 0}, {1, 4}};
  const matrix<double> expected{{1, 1}, {1, 2}, {1, 3}};
  const sparse_matrix<double> lower(triangular(matrix<double>(a), tilia::lower_tag()));
  for (const matrix<double>& x : {lu(a).solve(sides), cholesky(a).solve(sides),
                                  cholesky(lower).solve(sides), solve(a, sides)})
    BOOST_TEST(norm_inf(x - expected) <= 1e-14);
  BOOST_TEST(iterations_for(a, wavy<double>(3), tilia::gmres(), lu(a)) == 1U);
}

BOOST_AUTO_TEST_CASE(what_has_no_solution_is_refused) {
  const auto floating = grid_problem<double>{
      {9, 8, 1}, 1, 0, false, [](int cell, std::size_t /*axis*/) {
        return 1 + 0.1 * cell;
      }}.matrix();
  BOOST_CHECK_THROW(solve(floating, wavy<double>(72)), tilia::singular_error);
  BOOST_CHECK_THROW(solve(sparse_matrix<double>(matrix<double>{{1, 2, 3}, {4, 5, 6}, {7, 8, 9}}),
                          wavy<double>(3)),
                    tilia::singular_error);
  BOOST_CHECK_EXCEPTION(lu(sparse_matrix<double>(2, 2, {{0, 0, 1}, {0, 1, 1}})),
                        tilia::singular_error, says("row 1"));
  BOOST_CHECK_EXCEPTION(solve(sparse_diagonal(vector<double>{1, NAN}), wavy<double>(2)),
                        tilia::singular_error, says("row 1"));
  BOOST_CHECK_EXCEPTION(solve(poisson<double>(2), vector<double>{1, NAN}), tilia::convergence_error,
                        says("NaN in b"));
  BOOST_CHECK_THROW(solve(0x1p-600 * poisson<double>(2), vector<double>(2, 0x1p600)),
                    tilia::convergence_error);
  BOOST_CHECK_THROW(solve(1e-30F * poisson<float>(2), vector<float>(2, 1e30F)),
                    tilia::convergence_error);
  BOOST_CHECK_EXCEPTION(cholesky(sparse_diagonal(vector<double>{1, 2, -3})), tilia::singular_error,
                        says("row 2"));
  BOOST_CHECK_EXCEPTION(cholesky(sparse_matrix<double>(matrix<double>{{4, 100}, {1, 3}})),
                        tilia::error, says("not symmetric"));
  BOOST_CHECK_THROW(solve(sparse_matrix<double>(2, 3), wavy<double>(2)), tilia::shape_error);
}

BOOST_AUTO_TEST_CASE(penalties_do_not_hide_the_other_rows) {
  constexpr std::size_t side = 28;
  const auto floating = grid_problem<double>{{side, side, side}, 1, 0, false}.matrix();
  const vector<double> place =
      element_fmod(tilia::linspace(0., side * side * side - 1., side * side * side), side) /
      (side - 1.);
  for (const double penalty : {1e10, 1e30}) {
    const vector<double> held = where(place < 0.01 || place > 0.99, penalty, 0.);
    BOOST_TEST(norm_inf(solve(floating + sparse_diagonal(held), element_prod(held, place)) -
                        place) <= 1e-7);
  }
}

BOOST_AUTO_TEST_CASE(a_full_row_and_column_cause_little_fill) {
  constexpr std::size_t n = 60000; // whose square would not fit
  const auto chain = grid_problem<double>{{n, 1, 1}, 1, 0, false}.matrix();
  std::vector<tilia::triplet<double>> entries(chain.begin(), chain.end());
  for (std::size_t i = 0; i < n; ++i)
    entries.insert(entries.end(), {{i, n, 1}, {n, i, 1}});
  BOOST_TEST(method_for(sparse_matrix<double>(n + 1, n + 1, entries), 1e-6) == "sparse lu");
}

BOOST_AUTO_TEST_SUITE_END()
