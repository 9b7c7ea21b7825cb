#include "iterative/systems.hpp"

#include <Eigen/LU>

BOOST_FIXTURE_TEST_SUITE(preconditioners, tests::as_users_have_it)

using namespace tests;
using tilia::matrix;
using tilia::sparse_matrix;
using tilia::vector;

namespace {

using complex = std::complex<double>;

template <class T> bool is_near(const vector<T>& ours, const eigen_column<T>& theirs) {
  return (in_eigen(ours) - theirs).norm() <= 1e-12 * theirs.norm();
}

auto names_row(std::size_t row) {
  return [row](const tilia::singular_error& e) {
    return e.pivot() == row && says("row " + std::to_string(row))(e);
  };
}

} // namespace

BOOST_AUTO_TEST_CASE(each_saves_iterations_at_any_scale) {
  const auto a = grid_problem<double>{
      {24, 21, 1}, 1, 0, true, [](int cell, std::size_t /*axis*/) {
        return 1 + cell % 24 * 9.;
      }}.matrix();
  const vector<double> b = wavy<double>(a.size1());
  const auto count = [&](const auto& make) {
    const std::size_t usual = iterations_for(a, b, tilia::cg(), make(a));
    for (const double scale : {0x1p600, 0x1p-600})
      BOOST_TEST(iterations_for(scale * a, b, tilia::cg(), make(scale * a)) == usual);
    return usual;
  };
  const std::size_t by_diagonal = count([](const auto& m) { return jacobi(m); });
  BOOST_TEST(2 * by_diagonal < iterations_for(a, b, tilia::cg()));
  BOOST_TEST(count([](const auto& m) { return block_jacobi(m, 5); }) < by_diagonal);
  BOOST_TEST(count([](const auto& m) { return fsai(m); }) < by_diagonal * 2 / 3);
  BOOST_TEST(count([](const auto& m) { return chebyshev(m); }) < by_diagonal / 3);
  BOOST_TEST(count([](const auto& m) { return ichol(m); }) < by_diagonal / 2);
  BOOST_TEST(count([](const auto& m) { return ilu(m); }) < by_diagonal / 2);
}

BOOST_AUTO_TEST_CASE(those_that_drop_nothing_are_inverses) {
  const auto chain = grid_problem<complex>{{7, 1, 1}, std::polar(1., 0.7)}.matrix();
  const auto full = prod(prod(prod(chain, chain), prod(chain, chain)), prod(chain, chain)) +
                    sparse_diagonal(vector<complex>(7, 50));
  const vector<complex> b = complex(1, -1) * wavy<complex>(7);
  const auto solution = [&](const sparse_matrix<complex>& a) -> eigen_column<complex> {
    return Eigen::MatrixXcd(in_eigen(a)).lu().solve(in_eigen(b));
  };
  BOOST_TEST(is_near(ilu(chain).solve(b), solution(chain)));
  BOOST_TEST(is_near(ichol(chain).solve(b), solution(chain)));
  BOOST_TEST(is_near(fsai(full).solve(b), solution(full)));
  BOOST_TEST(is_near(block_jacobi(full, 100).solve(b), solution(full)));
}

BOOST_AUTO_TEST_CASE(triangles_are_solved_with_as_by_eigen) {
  const auto a =
      grid_problem<double>{{30, 29, 28}, 1, 0.2}.matrix(); // whose middle levels are wide
  const Eigen::SparseMatrix<double> same = in_eigen(a);
  const vector<double> b = wavy<double>(a.size1());
  in_each({as_usual, on_device}, [&](const way& /*chosen*/) {
    BOOST_TEST(is_near<double>(solve(a, b, tilia::lower_tag()),
                               same.triangularView<Eigen::Lower>().solve(in_eigen(b))));
    BOOST_TEST(is_near<double>(solve(a, b, tilia::upper_tag()),
                               same.triangularView<Eigen::Upper>().solve(in_eigen(b))));
    BOOST_TEST(holds(solve(poisson<double>(3), vector<double>{1, 1, 1}, tilia::unit_lower_tag()),
                     {1, 2, 3}));
    BOOST_TEST(iterations_for(a, b, tilia::bicgstab(), ilu(a)) < 30U);
  });
}

BOOST_AUTO_TEST_CASE(one_serves_other_types_and_several_columns) {
  const auto a = poisson<double>(12, 11);
  const auto narrow = ichol(poisson<float>(12, 11));
  BOOST_TEST(iterations_for(a, vector<complex>(complex(1, 2) * wavy<complex>(132)), tilia::cg(),
                            narrow) < 25U);
  BOOST_TEST(
      holds(jacobi(poisson<int>(2)).solve(matrix<double>{{2, 4}, {6, 8}}), {{1, 2}, {3, 4}}));
}

BOOST_AUTO_TEST_CASE(a_failure_names_its_row) {
  const sparse_matrix<double> exchange(3, 3, {{0, 0, 1}, {1, 2, 1}, {2, 1, 1}});
  BOOST_CHECK_EXCEPTION(ilu(exchange), tilia::singular_error, names_row(1));
  BOOST_CHECK_EXCEPTION(ichol(exchange), tilia::singular_error, names_row(1));
  BOOST_CHECK_EXCEPTION(fsai(exchange), tilia::singular_error, names_row(1));
  BOOST_CHECK_EXCEPTION(jacobi(exchange), tilia::singular_error, names_row(1));
  BOOST_CHECK_EXCEPTION(chebyshev(exchange), tilia::singular_error, names_row(1));
  BOOST_CHECK_EXCEPTION(block_jacobi(exchange, 1), tilia::singular_error, names_row(1));
  BOOST_CHECK_EXCEPTION(solve(exchange, vector<double>(3), tilia::lower_tag()),
                        tilia::singular_error, names_row(1));
  BOOST_CHECK_EXCEPTION(jacobi(sparse_diagonal(vector<double>{1, 2, NAN})), tilia::singular_error,
                        names_row(2));
  BOOST_CHECK_THROW(jacobi(sparse_matrix<double>(2, 3)), tilia::shape_error);
}

BOOST_AUTO_TEST_CASE(ichol_works_where_its_plain_form_breaks_down) {
  const sparse_matrix<double> kershaw(
      matrix<double>{{3, -2, 0, 2}, {-2, 3, -2, 0}, {0, -2, 3, -2}, {2, 0, -2, 3}});
  BOOST_TEST(iterations_for(kershaw, wavy<double>(4), tilia::cg(), ichol(kershaw)) <= 4U);
}

BOOST_AUTO_TEST_CASE(ilut_lies_between_the_diagonal_and_exact_factors) {
  const auto a = grid_problem<complex>{{9, 8, 1}, complex(0, 1), 0.3}.matrix();
  const vector<complex> b = wavy<complex>(a.size1());
  const Eigen::MatrixXcd dense = in_eigen(a);
  BOOST_TEST(is_near<complex>(ilut(a, a.size1(), 0).solve(b), dense.lu().solve(in_eigen(b))));
  BOOST_TEST(
      is_near<complex>(ilut(a, 20, 2).solve(b), in_eigen(b).cwiseQuotient(dense.diagonal())));

  const auto grid = poisson<double>(30, 30);
  const vector<double> c = wavy<double>(grid.size1());
  const std::size_t usual = iterations_for(grid, c, tilia::gmres(), ilut(grid));
  BOOST_TEST(usual < iterations_for(grid, c, tilia::gmres(), ilut(grid, 4)));
  BOOST_TEST(2 * usual < iterations_for(grid, c, tilia::gmres(), ilu(grid)));
  BOOST_TEST(iterations_for(0x1p600 * grid, c, tilia::gmres(), ilut(0x1p600 * grid)) == usual);

  const sparse_matrix<double> saddle(matrix<double>{{2, 1}, {1, 0}}); // fill makes its pivot
  BOOST_TEST(holds(ilut(saddle).solve(vector<double>{4, 1}), {1, 2}));
  BOOST_CHECK_EXCEPTION(ilut(saddle, 0), tilia::singular_error, names_row(1));
  BOOST_CHECK_THROW(ilut(saddle, 20, -1), tilia::error);
}

BOOST_AUTO_TEST_SUITE_END()
