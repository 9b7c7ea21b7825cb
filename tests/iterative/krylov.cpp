#include "iterative/systems.hpp"

#include <Eigen/IterativeLinearSolvers>
#include <Eigen/QR>
#include <unsupported/Eigen/IterativeSolvers>

BOOST_FIXTURE_TEST_SUITE(krylov_methods, tests::as_users_have_it)

using namespace tests;
using tilia::matrix;
using tilia::sparse_matrix;
using tilia::vector;

namespace {

using complex = std::complex<double>;
using column = vector<double>;

template <class Solver, class T>
double eigens_iterations(const sparse_matrix<T>& a, const vector<T>& b) {
  const Eigen::SparseMatrix<T> entries = in_eigen(a);
  Solver solver(entries);
  const eigen_column<T> x = solver.setTolerance(1e-8).solve(in_eigen(b));
  BOOST_TEST((solver.info() == Eigen::Success && x.allFinite()));
  return static_cast<double>(solver.iterations());
}

void check_near(std::size_t ours, double theirs, double share) {
  BOOST_TEST_INFO(ours << " against " << theirs);
  BOOST_TEST(std::abs(static_cast<double>(ours) - theirs) <= 2 + share * theirs);
}

} // namespace

BOOST_AUTO_TEST_CASE(iterations_are_as_many_as_eigens) {
  using sparse = Eigen::SparseMatrix<double>;
  using none = Eigen::IdentityPreconditioner;
  constexpr int both = Eigen::Lower | Eigen::Upper;
  const auto a = poisson<double>(23, 19);
  const auto drifting = grid_problem<double>{{23, 19, 1}, 1, 0.3}.matrix();
  const column b = wavy<double>(a.size1());
  in_each({as_usual, on_device}, [&](const way& /*chosen*/) {
    check_near(iterations_for(a, b, tilia::cg()),
               eigens_iterations<Eigen::ConjugateGradient<sparse, both, none>>(a, b), 0);
    check_near(iterations_for(a, b, tilia::minres()),
               eigens_iterations<Eigen::MINRES<sparse, both, none>>(a, b), 0);
    check_near(iterations_for(drifting, b, tilia::bicgstab()),
               eigens_iterations<Eigen::BiCGSTAB<sparse, none>>(drifting, b), 0.15);
    check_near(iterations_for(drifting, b, tilia::gmres()),
               eigens_iterations<Eigen::GMRES<sparse, none>>(drifting, b), 0);
  });
}

BOOST_AUTO_TEST_CASE(every_method_takes_floats_and_complex_numbers) {
  const auto hermitian = grid_problem<complex>{{9, 8, 1}, std::polar(1., 0.4)}.matrix();
  const vector<complex> b = complex(1, 2) * wavy<complex>(72) + tilia::linspace(0., 1., 72);
  for_each_method([&](const auto& method) {
    iterations_for(poisson<float>(9, 8), wavy<float>(72), method);
    iterations_for(hermitian, b, method);
    iterations_for(hermitian, b, method, jacobi(hermitian));
    iterations_for(poisson<int>(9, 8), b, method);
  });
  const auto general = grid_problem<complex>{{9, 8, 1}, 1, {0.2, 0.3}}.matrix();
  BOOST_TEST(iterations_for(general, b, tilia::gmres{1e-12, 100, 100}) <= 72U);
  iterations_for(general, b, tilia::bicgstab());
}

BOOST_AUTO_TEST_CASE(minres_solves_an_indefinite_system) {
  const auto a = poisson<double>(15, 14) - sparse_diagonal(column(210, 1.3));
  iterations_for(a, wavy<double>(210), tilia::minres());
}

BOOST_AUTO_TEST_CASE(lsqr_fits_as_a_dense_factorization_does) {
  const auto a = subrange(poisson<double>(10, 9), 0, 90, 20, 60);
  const column b = wavy<double>(90);
  const Eigen::VectorXd expected = Eigen::MatrixXd(in_eigen(a)).householderQr().solve(in_eigen(b));
  const auto as_function = [&](const column& in, column& out, bool adjoint) {
    out = prod(adjoint ? trans(a) : a, in);
  };
  column by_function(40);
  BOOST_TEST(iterate(as_function, b, by_function, tilia::lsqr{1e-11}).converged);
  for (const column& x : {solve(a, b, tilia::lsqr{1e-11}),
                          solve(a, b, tilia::lsqr{1e-11}, ichol(prod(trans(a), a))), by_function})
    BOOST_TEST((in_eigen(x) - expected).norm() <= 1e-8 * expected.norm());
}

BOOST_AUTO_TEST_CASE(operators_may_be_dense_or_functions) {
  const auto a = poisson<double>(50);
  const matrix<double> dense = a;
  const column b = wavy<double>(50);
  const auto times_a = [&](const column& in, column& out) { out = prod(a, in); };
  BOOST_TEST(relative_residual(a, b, solve(dense, b, tilia::cg())) <= 1e-8);
  BOOST_TEST(relative_residual(a, b, solve(times_a, b, tilia::bicgstab())) <= 1e-8);
  BOOST_TEST(iterations_for(a, b, tilia::cg(), inverse(dense)) == 1U);
  iterations_for(a, b, tilia::gmres(), [&](const column& in, column& out) {
    static_cast<void>(iterate(a, in, out, tilia::cg{0.1, 20}));
  });
  BOOST_CHECK_EXCEPTION(
      solve([](const column& /*in*/, column& out) { out = column(3); }, b, tilia::cg()),
      tilia::shape_error, says("gave 3 entries"));
}

BOOST_AUTO_TEST_CASE(a_system_that_is_solved_already_takes_no_iteration) {
  const auto t = poisson<double>(50);
  for_each_method([&](const auto& method) {
    column x(50, 7);
    tilia::convergence end = iterate(t, column(50), x, method);
    BOOST_TEST((end.converged && end.iterations == 0 && norm_inf(x) == 0));
    x.fill(1);
    end = iterate(t, row_sum(t), x, method);
    BOOST_TEST((end.converged && end.iterations == 0 && norm_inf(x - 1) == 0));
    BOOST_TEST(solve(sparse_matrix<double>(), column(), method).size() == 0U);
  });
}

BOOST_AUTO_TEST_CASE(convergence_is_that_of_the_true_residual) {
  const auto a = sparse_diagonal(column{1, 2, 3});
  for_each_method([&](const auto& method) {
    column x(3);
    const tilia::convergence end =
        iterate(a, column(3, 1), x, method, sparse_diagonal(column{1, 1e-12, 1e-12}));
    BOOST_TEST(std::abs(end.residual - relative_residual(a, column(3, 1), x)) <= 1e-14);
    BOOST_TEST((!end.converged || end.residual <= 1e-8));
  });
  std::vector<tilia::triplet<double>> shift(30);
  for (std::size_t i = 0; i < 30; ++i)
    shift[i] = {(i + 1) % 30, i, 1};
  BOOST_CHECK_EXCEPTION(
      solve(sparse_matrix<double>(30, 30, shift), tilia::unit_vector<double>(30, 0),
            tilia::gmres{1e-8, 1000, 5}),
      tilia::convergence_error,
      says("no more progress after 15 iterations, with a relative residual of 1"));
  BOOST_CHECK_EXCEPTION(solve(poisson<double>(50), wavy<double>(50), tilia::cg{1e-8, 7}),
                        tilia::convergence_error, [](const tilia::convergence_error& e) {
                          return e.iterations() == 7 && e.residual() > 1e-8 && says("amg(A)")(e);
                        });
  BOOST_CHECK_EXCEPTION(solve(poisson<float>(300), wavy<float>(300), tilia::cg{1e-9}),
                        tilia::convergence_error, says("or double"));
  BOOST_CHECK_EXCEPTION(solve(a, column{1, NAN, 1}, tilia::cg()), tilia::convergence_error,
                        says("Inf or NaN"));
  BOOST_CHECK_THROW(solve(0x1p-600 * a, column(3, 0x1p600), tilia::cg()), tilia::convergence_error);
}

BOOST_AUTO_TEST_CASE(a_breakdown_leaves_a_finite_answer) {
  const auto three_i = sparse_diagonal(vector<complex>(4, complex(0, 3)));
  BOOST_TEST(iterations_for(three_i, wavy<complex>(4), tilia::bicgstab()) == 1U);
  BOOST_TEST(iterations_for(three_i, wavy<complex>(4), tilia::gmres()) == 1U);
  const sparse_matrix<double> skew(2, 2, {{0, 1, 1}, {1, 0, -1}});
  column x(2);
  BOOST_TEST(!iterate(skew, column{1, 0}, x, tilia::bicgstab()).converged);
  BOOST_TEST(in_eigen(x).allFinite());
  BOOST_TEST(holds(solve(skew, column{1, 0}, tilia::gmres()), {0, 1}));
}

BOOST_AUTO_TEST_CASE(scaling_by_a_power_of_two_changes_nothing) {
  const auto a = poisson<double>(9, 7);
  const column b = wavy<double>(63);
  for_each_method([&](const auto& method) {
    const std::size_t usual = iterations_for(a, b, method);
    for (const double scale : {0x1p600, 0x1p-600}) {
      BOOST_TEST(iterations_for(scale * a, b, method) == usual);
      BOOST_TEST(iterations_for(a, column(scale * b), method) == usual);
      BOOST_TEST(iterations_for(scale * a, column(scale * b), method) == usual);
    }
  });
}

BOOST_AUTO_TEST_CASE(a_callback_follows_the_iteration_and_can_cancel_it) {
  const auto a = poisson<double>(30, 30);
  const column b = wavy<double>(900);
  std::vector<std::pair<std::size_t, double>> seen;
  const std::size_t count =
      iterations_for(a, b, tilia::cg{1e-8, 1000, [&](std::size_t done, double residual) {
                                       seen.emplace_back(done, residual);
                                       return true;
                                     }});
  BOOST_TEST(
      (seen.size() > 4 && std::ranges::is_sorted(seen) && seen.front() == std::pair(0UZ, 1.)));
  BOOST_TEST((seen.back().first == count && seen.back().second <= 1e-8));

  const tilia::cg impatient{1e-8, 1000,
                            [](std::size_t /*done*/, double residual) { return residual > 0.1; }};
  BOOST_CHECK_THROW(solve(a, b, impatient), tilia::cancelled_error);
  column x(900);
  BOOST_TEST(!iterate(a, b, x, impatient).converged);
  BOOST_TEST(relative_residual(a, b, x) <= 0.1);
}

BOOST_AUTO_TEST_CASE(the_unknowns_may_be_a_view_or_the_right_side) {
  const auto a = poisson<double>(20);
  const column b = wavy<double>(20);
  matrix<double> both(20, 2);
  tilia::column(both, 1) = b;
  BOOST_TEST(iterate(a, tilia::column(both, 1), tilia::column(both, 1), tilia::cg()).converged);
  BOOST_TEST(relative_residual(a, b, column(tilia::column(both, 1))) <= 1e-8);
  std::vector<double> own(20);
  BOOST_TEST(iterate(a, b, tilia::wrap(own), tilia::cg()).converged);
  BOOST_TEST(relative_residual(a, b, column(own)) <= 1e-8);
}

BOOST_AUTO_TEST_CASE(bad_requests_are_refused) {
  const auto a = poisson<double>(5);
  column x(4, 1);
  BOOST_CHECK_EXCEPTION(static_cast<void>(iterate(a, column(5, 1), x, tilia::cg())),
                        tilia::shape_error, says("x has 4"));
  BOOST_TEST(holds(x, {1, 1, 1, 1}));
  BOOST_CHECK_THROW(solve(a, x, tilia::cg()), tilia::shape_error);
  BOOST_CHECK_THROW(solve(subrange(a, 0, 4, 0, 5), x, tilia::cg()), tilia::shape_error);
  BOOST_CHECK_EXCEPTION(solve(poisson<double>(4), x, tilia::cg(), a), tilia::shape_error,
                        says("preconditioner is 5x5"));
  BOOST_CHECK_EXCEPTION(solve(poisson<double>(4), x, tilia::cg{500}), tilia::error,
                        says("tolerance is 500"));
  BOOST_CHECK_EXCEPTION(solve(poisson<double>(4), x, tilia::gmres{1e-8, 9, 0}), tilia::error,
                        says("restart"));
}

BOOST_AUTO_TEST_CASE(a_long_column_does_not_end_lsqr_early) {
  const sparse_matrix<double> a(3, 2, {{0, 0, 1e9}, {1, 1, 1}, {2, 1, 1}});
  BOOST_TEST(std::abs(solve(a, column{1, 0, 2}, tilia::lsqr())(1) - 1) <= 1e-7);
  BOOST_TEST(std::abs(solve(sparse_diagonal(vector<float>{1e5, 1}), vector<float>(2, 1),
                            tilia::lsqr())(1) -
                      1) <= 1e-3);
}

BOOST_AUTO_TEST_CASE(an_iterate_that_has_diverged_is_not_kept) {
  const auto floating = grid_problem<double>{{20, 20, 1}, 1, 0, false}.matrix();
  const column b = tilia::unit_vector<double>(400, 0);
  column x(400);
  BOOST_TEST(!iterate(floating, b, x, tilia::minres{1e-8, 200}).converged);
  BOOST_TEST(relative_residual(floating, b, x) <= 1);
}

BOOST_AUTO_TEST_CASE(a_watcher_sees_each_iterate) {
  const auto a = poisson<double>(12, 11);
  const tilia::vector<double> b = 1e3 * wavy<double>(a.size1());
  const auto steps_seen = [&](const auto& method) {
    std::vector<std::size_t> seen;
    const tilia::watched<double> watching(
        method, [&](std::size_t steps, double residual, const auto& x) {
          BOOST_TEST(std::abs(relative_residual(a, b, x) - residual) < 1e-10);
          seen.push_back(steps);
          return seen.size() < 3;
        });
    tilia::vector<double> x(b.size());
    const tilia::convergence end = iterate(a, b, x, watching);
    BOOST_TEST((!end.converged && end.iterations == seen.back()));
    return seen;
  };
  const std::vector<std::size_t> each{1, 2, 3};
  BOOST_TEST(steps_seen(tilia::cg()) == each);
  BOOST_TEST(steps_seen(tilia::minres()) == each);
  BOOST_TEST(steps_seen(tilia::bicgstab()) == each);
  BOOST_TEST(steps_seen(tilia::lsqr()) == each);
  BOOST_TEST(steps_seen(tilia::gmres{1e-8, 100, 4}) == (std::vector<std::size_t>{4, 8, 12}));
}

BOOST_AUTO_TEST_SUITE_END()
