#include "iterative/systems.hpp"
#include "spectral/ratios.hpp"

#include <numbers>

BOOST_FIXTURE_TEST_SUITE(extreme_values, tests::as_users_have_it)

using namespace tests;
using tilia::matrix;
using tilia::vector;

namespace {

/// Those of Poisson's matrix on a square, in ascending order. Most come in pairs.
std::vector<double> grid_spectrum(int side) {
  std::vector<double> all;
  for (int k = 0; k < side * side; ++k) {
    const auto [i, j] = std::div(k, side);
    all.push_back(4 - 2 * std::cos((i + 1) * std::numbers::pi / (side + 1)) -
                  2 * std::cos((j + 1) * std::numbers::pi / (side + 1)));
  }
  std::ranges::sort(all);
  return all;
}

template <class T, class Pairs>
void check_few(const tilia::sparse_matrix<T>& a, const Pairs& found,
               const std::vector<double>& expected, double tolerance) {
  const Eigen::MatrixXcd v = widened(found.vectors);
  const Eigen::VectorXcd w = widened(found.values);
  const double size = std::abs(expected.back());
  BOOST_TEST(
      (w - Eigen::VectorXd::Map(expected.data(), std::ssize(expected))).cwiseAbs().maxCoeff() <=
      tolerance * size);
  BOOST_TEST((in_eigen(tilia::sparse_matrix<std::complex<double>>(a)) * v - v * w.asDiagonal())
                 .colwise()
                 .stableNorm()
                 .maxCoeff() <= tolerance * size);
  BOOST_TEST(orthogonality_ratio<T>(v) < 30);
}

} // namespace

BOOST_AUTO_TEST_CASE(repeated_values_are_all_found) {
  for (const std::size_t n : {40U, 500U}) {
    vector<double> entries(n, 3);
    subrange(entries, 0, 4) = vector<double>{1, 2, 2, 2};
    check_few(sparse_diagonal(entries), eigh(sparse_diagonal(entries), tilia::smallest{4}),
              {1, 2, 2, 2}, 1e-8);
  }
}

BOOST_AUTO_TEST_CASE(either_end_of_a_grids_spectrum_is_found) {
  const auto a = poisson<double>(20, 20);
  const std::vector all = grid_spectrum(20);
  const std::vector low(all.begin(), all.begin() + 6);
  const std::vector high(all.end() - 3, all.end());
  std::size_t plain = 0;
  std::size_t helped = 0;
  const auto counting = [](std::size_t& count) {
    return [&count](std::size_t done, double /*residual*/) { return count = done, true; };
  };
  check_few(a, eigh(a, tilia::smallest{6, 1e-8, 1000, counting(plain)}), low, 1e-8);
  check_few(a, eigh(a, tilia::smallest{6, 1e-8, 1000, counting(helped)}, ichol(a)), low, 1e-8);
  BOOST_TEST(2 * helped < plain);
  check_few(a, eigh(a, tilia::largest{3}), high, 1e-8);
  check_few(a, eigh(matrix<double>(a), tilia::largest{3}), high, 1e-8);
  check_few(
      a,
      tilia::eigh<double>([&](const vector<double>& in, vector<double>& out) { out = prod(a, in); },
                          400, tilia::largest{3}),
      high, 1e-8);
  check_few(poisson<float>(20, 20), eigh(poisson<float>(20, 20), tilia::smallest{6}), low, 1e-4);
  const auto turned = grid_problem<std::complex<double>>{{20, 20, 1}, std::polar(1., 0.3)}
                          .matrix(); // which has the same spectrum
  check_few(turned, eigh(turned, tilia::smallest{6}), low, 1e-8);
  BOOST_TEST(std::abs(eigh(0x1p600 * a, tilia::largest{1}).values(0) * 0x1p-600 - all.back()) <=
             1e-12);
}

BOOST_AUTO_TEST_CASE(a_null_vector_is_found) {
  const auto [w, v] =
      eigh(grid_problem<double>{{15, 14, 1}, 1, 0, false}.matrix(), tilia::smallest{1});
  BOOST_TEST((std::abs(w(0)) < 1e-13 && max(v) - min(v) < 1e-10));
}

BOOST_AUTO_TEST_CASE(the_largest_triplets_are_those_of_the_whole) {
  const Eigen::VectorXcd values = Eigen::VectorXd::LinSpaced(150, 0, -15).array().exp() * 1e200;
  const matrix<double> a =
      narrowed_to<double>(random_basis<double>(300, 150, 1) * values.asDiagonal() *
                          random_basis<double>(150, 150, 2).adjoint());
  const auto check = [&](const matrix<double>& whole, const auto& found) {
    const auto& [u, s, w] = found;
    BOOST_TEST(one_norm(widened(s) - values.head(5)) <= 1e188);
    BOOST_TEST(one_norm(widened(whole).adjoint() * widened(u) -
                        widened(w) * values.head(5).asDiagonal()) <= 1e194);
    BOOST_TEST(std::max(orthogonality_ratio<double>(widened(u)),
                        orthogonality_ratio<double>(widened(w))) < 30);
  };
  check(a, svd(a, tilia::largest{5}));
  check(trans(a), svd(tilia::sparse_matrix<double>(trans(a)), tilia::largest{5}));
}

BOOST_AUTO_TEST_CASE(failures_are_errors) {
  const auto a = poisson<double>(20, 20);
  BOOST_CHECK_EXCEPTION(eigh(a, tilia::smallest{2, 1e-8, 3}), tilia::convergence_error,
                        says("no convergence in 3 iterations"));
  BOOST_CHECK_THROW(
      eigh(a, tilia::smallest{2, 1e-8, 99,
                              [](std::size_t done, double /*residual*/) { return done < 2; }}),
      tilia::cancelled_error);
  BOOST_CHECK_EXCEPTION(eigh(a, tilia::largest{401}), tilia::shape_error, says("401 values"));
  BOOST_CHECK_EXCEPTION(eigh(grid_problem<double>{{20, 20, 1}, 1, 0.1}.matrix(), tilia::largest{1}),
                        tilia::error, says("not symmetric"));
  BOOST_CHECK_EXCEPTION(eigh(NAN * a, tilia::largest{1}), tilia::error, says("Inf or a NaN"));
}

BOOST_AUTO_TEST_SUITE_END()
