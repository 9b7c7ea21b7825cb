#include "spectral/ratios.hpp"

#include <numbers>

BOOST_AUTO_TEST_SUITE(eigenvalues)

using namespace tests;
using tilia::matrix;
using tilia::vector;

namespace {

using complex = std::complex<double>;
using types = std::tuple<float, double, std::complex<float>, complex>;

template <class T> void check_hard_matrices(Eigen::Index order) {
  for_each_hard_matrix<T>(order, order, true, [&](const matrix<T>& a) {
    const auto found = eigh(a);
    check_pairs(a, found);
    BOOST_TEST(residual_ratio<T>(widened(found.values), widened(eigvalsh(a))) < 30);
  });
}

} // namespace

BOOST_AUTO_TEST_CASE_TEMPLATE(hard_matrices_pass_lapacks_ratios, T, types) {
  const tilia::scoped_settings scope(as_usual.settings);
  for (const Eigen::Index order : {1, 2, 30, 129, 162})
    check_hard_matrices<T>(order);
}

BOOST_AUTO_TEST_CASE(so_they_do_with_every_step_on_the_device) {
  for (const Eigen::Index order : {33, 97})
    check_hard_matrices<float>(order);
}

BOOST_AUTO_TEST_CASE(a_large_matrix_has_its_known_spectrum) {
  const tilia::scoped_settings scope(as_usual.settings);
  constexpr std::size_t n = 1100;
  const vector<double> places = tilia::linspace(1., double{n}, n);
  const matrix<double> a = element_min(outer_prod(places, vector<double>(n, 1)), each_row(places));
  const auto [w, v] = eigh(a);
  const vector<double> roots = 2 * element_sin((n - places + 0.5) * std::numbers::pi / (2 * n + 1));
  constexpr double unit = n * 0x1p-52; // that of LAPACK's ratios
  BOOST_TEST(norm_inf(w - 1 / element_prod(roots, roots)) <= unit * w(n - 1));
  BOOST_TEST(norm_1(prod(a, v) - element_prod(v, each_row(w))) <= 30 * unit * norm_1(a));
  BOOST_TEST(norm_1(prod(trans(v), v) - tilia::identity_matrix<double>(n)) <= 30 * unit);
}

BOOST_AUTO_TEST_CASE(it_takes_what_cholesky_takes) {
  const tilia::scoped_settings scope(as_usual.settings);
  for (const float scale : {1.F, 1e-30F, 1e30F})
    for (const matrix<float>& a : {matrix<float>{{5, 2}, {2, 2}}, matrix<float>{{5, 0}, {2, 2}}})
      BOOST_TEST(norm_inf(eigvalsh(scale * a) / scale - vector<float>{1, 6}) <= 1e-6F);
  BOOST_TEST(holds(eigvalsh(matrix<int>{{3, 0}, {0, -1}}), {-1, 3}));
  BOOST_TEST(eigh(matrix<float>()).vectors.size1() == 0U);
  BOOST_CHECK_EXCEPTION(eigh(matrix<float>{{4, 100}, {1, 3}}), tilia::error, says("not symmetric"));
  BOOST_CHECK_EXCEPTION(eigh(matrix<complex>(1, 1, complex(1, 1))), tilia::error,
                        says("Hermitian"));
  BOOST_CHECK_THROW(eigh(matrix<float>(2, 3)), tilia::shape_error);
  for (const float bad : {NAN, INFINITY}) {
    matrix<float> a(200, 200, 1);
    a(7, 7) = bad;
    BOOST_CHECK_EXCEPTION(eigh(a), tilia::error, says("Inf or a NaN"));
    BOOST_CHECK_EXCEPTION(svd(a), tilia::error, says("Inf or a NaN"));
    BOOST_CHECK_EXCEPTION(eig(a), tilia::error, says("Inf or a NaN"));
  }
}

BOOST_AUTO_TEST_CASE(generalized_vectors_are_orthonormal_in_the_mass) {
  const tilia::scoped_settings scope(as_usual.settings);
  const Eigen::MatrixXcd g = normal_entries<complex>(40, 80, 1);
  const Eigen::MatrixXcd h = normal_entries<complex>(40, 40, 2);
  const Eigen::MatrixXcd k = 1e20 * (h + h.adjoint());
  const Eigen::MatrixXcd m = 1e-9 * g * g.adjoint();
  const auto [w, v] = eigh(tilia::wrap(k), tilia::wrap(m));
  const Eigen::MatrixXcd x = widened(v);
  BOOST_TEST(residual_ratio<complex>(k * x, m * x * widened(w).col(0).asDiagonal()) < 30);
  BOOST_TEST(residual_ratio<complex>(Eigen::MatrixXcd::Identity(40, 40), x.adjoint() * m * x) < 30);
  BOOST_TEST(
      residual_ratio<complex>(widened(w), widened(eigvalsh(tilia::wrap(k), tilia::wrap(m)))) < 30);
  BOOST_CHECK_EXCEPTION(eigh(tilia::wrap(m), tilia::wrap(k)), tilia::singular_error,
                        says("M is not positive definite"));
}

BOOST_AUTO_TEST_CASE_TEMPLATE(general_matrices_have_small_residuals, T, types) {
  const auto check = [](const matrix<T>& a) {
    const auto [z, v] = eig(a);
    const Eigen::MatrixXcd x = widened(v);
    BOOST_TEST(residual_ratio<T>(widened(a), widened(a) + widened(a) * x -
                                                 x * widened(z).col(0).asDiagonal()) < 30);
    BOOST_TEST((x.colwise().norm().array() - 1).abs().maxCoeff() <
               static_cast<double>(a.size1()) * epsilon_for<T>);
  };
  const tilia::scoped_settings scope(as_usual.settings);
  for (const int order : {24, 210})
    for_each_hard_matrix<T>(order, order, false, check);
}

BOOST_AUTO_TEST_CASE(a_cyclic_shift_has_the_roots_of_unity) {
  const tilia::scoped_settings scope(as_usual.settings);
  for (const std::size_t n : {4U, 100U, 210U}) {
    matrix<double> shift(n, n);
    for (std::size_t i = 0; i < n; ++i)
      shift((i + 1) % n, i) = 1;
    for (const vector<complex>& z : {eigvals(shift), eigvals(matrix<complex>(shift))})
      for (std::size_t k = 0; k < n; ++k)
        BOOST_TEST(
            min(element_abs(z - std::polar(1., 2 * std::numbers::pi * static_cast<double>(k) /
                                                   static_cast<double>(n)))) < 1e-13);
  }
}

BOOST_AUTO_TEST_CASE(the_exponential_is_that_of_the_eigenvalues) {
  const tilia::scoped_settings scope(as_usual.settings);
  for (const double angle : {0., 1e-3, 2., 100.})
    BOOST_TEST(norm_inf(expm(matrix<double>{{0, -angle}, {angle, 0}}) -
                        matrix<double>{{std::cos(angle), -std::sin(angle)},
                                       {std::sin(angle), std::cos(angle)}}) < 1e-13);
  BOOST_TEST(norm_inf(expm(matrix<float>{{1, 1}, {0, 1}}) / std::numbers::e -
                      matrix<float>{{1, 1}, {0, 1}}) < 1e-6F);
  const Eigen::MatrixXcd q = random_basis<complex>(30, 30, 1);
  const Eigen::VectorXcd z = 3 * normal_entries<complex>(30, 1, 2);
  const Eigen::MatrixXcd a = q * z.asDiagonal() * q.adjoint();
  BOOST_TEST(residual_ratio<complex>(q * z.array().exp().matrix().asDiagonal() * q.adjoint(),
                                     widened(expm(tilia::wrap(a)))) < 30);
}

BOOST_AUTO_TEST_CASE(long_decompositions_report_and_can_be_cancelled) {
  const tilia::scoped_settings scope(as_usual.settings);
  const std::size_t n = tilia::current_device().type() == tilia::device_type::cpu ? 900 : 4500;
  const matrix<double> a = matrix<double>(n, n, 1) + tilia::identity_matrix<double>(n);
  const std::vector<std::function<void()>> jobs{
      [&] { lu(a); },
      [&] { cholesky(a); },
      [&] { qr(a); },
      [&] { eigh(a); },
      [&] { svd(subrange(a, 0, n / 3, 0, n / 3)); },
      [] { eigvals(tilia::random_matrix<double>(300, 300, 1)); }};
  for (const auto& job : jobs) {
    std::vector<double> seen;
    {
      const tilia::scoped_progress watch(
          [&](double fraction) { return seen.push_back(fraction), true; });
      job();
    }
    BOOST_TEST((seen.size() >= 3 && std::ranges::is_sorted(seen) && seen.back() == 1));
    const tilia::scoped_progress cancel([](double fraction) { return fraction < 0.3; });
    BOOST_CHECK_THROW(job(), tilia::cancelled_error);
  }
}

BOOST_AUTO_TEST_CASE(a_string_of_beads_has_the_frequencies_of_a_sine) {
  const tilia::scoped_settings scope(as_usual.settings);
  for (const std::size_t n : {1U, 2U, 700U}) {
    const vector<double> diagonal(n, 2e200);
    const vector<double> beside(n - 1, -1e200);
    const vector<double> sines = element_sin(tilia::linspace(1., static_cast<double>(n), n) *
                                             (std::numbers::pi / static_cast<double>(2 * n + 2)));
    const vector<double> expected = 4 * element_prod(sines, sines);
    const auto [w, v] = eigh_tridiagonal(diagonal, beside);
    BOOST_TEST(norm_inf(w / 1e200 - expected) < 1e-13);
    BOOST_TEST(norm_inf(eigvalsh_tridiagonal(diagonal, beside) / 1e200 - expected) < 1e-13);
    const matrix<double> a = diag(diagonal) + diag(beside, 1) + diag(beside, -1);
    BOOST_TEST(norm_inf(prod(a / 1e200, v) - prod(v, diag(expected))) < 1e-11);
    BOOST_CHECK_THROW(eigh_tridiagonal(diagonal, diagonal), tilia::shape_error);
    BOOST_CHECK_EXCEPTION(eigh_tridiagonal(NAN * diagonal, beside), tilia::error, says("NaN"));
  }
}

BOOST_AUTO_TEST_SUITE_END()
