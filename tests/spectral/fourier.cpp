#include "spectral/ratios.hpp"

#include <numbers>

BOOST_AUTO_TEST_SUITE(fourier_transforms)

using namespace tests;
using tilia::matrix;
using tilia::vector;

namespace {

using complex = std::complex<double>;

/// The matrix of the transform, by its definition.
Eigen::MatrixXcd fourier_matrix(Eigen::Index n) {
  return Eigen::MatrixXcd::NullaryExpr(n, n, [=](Eigen::Index j, Eigen::Index k) {
    return std::polar(1., -2 * std::numbers::pi * static_cast<double>(j * k % n) /
                              static_cast<double>(n));
  });
}

template <class E> bool is_close(const E& ours, const Eigen::MatrixXcd& expected) {
  const Eigen::MatrixXcd found = widened(ours);
  return found.rows() == expected.rows() && found.cols() == expected.cols() &&
         (found - expected).norm() <= 20 * epsilon_for<typename E::value_type> * expected.norm();
}

} // namespace

BOOST_AUTO_TEST_CASE(vectors_of_any_length_follow_the_definition) {
  on_host_and_device([] {
    for (const Eigen::Index n : {1, 60, 101}) {
      const Eigen::VectorXcd entries = normal_entries<complex>(n, 1, 1);
      const vector<complex> x = tilia::wrap(entries);
      vector<complex> y = x;
      y = fft(y);
      BOOST_TEST(is_close(y, fourier_matrix(n) * entries));
      BOOST_TEST(is_close(ifft(y), entries));
      BOOST_TEST(is_close(fft(x), widened(y)));
      BOOST_TEST((widened(x) == entries));
    }
    BOOST_TEST(fft(vector<float>()).size() == 0U);
  });
}

BOOST_AUTO_TEST_CASE(rows_columns_and_whole_matrices_do_too) {
  on_host_and_device([] {
    const matrix<float> whole = narrowed_to<float>(normal_entries<float>(13, 25, 1));
    const auto part = subslice(whole, 12, -1, 10, 1, 2, 12);
    const Eigen::MatrixXcd a = widened(part);
    BOOST_TEST(is_close(row_fft(part), a * fourier_matrix(12)));
    BOOST_TEST(is_close(column_fft(trans(part)), fourier_matrix(12) * a.transpose()));
    BOOST_TEST(is_close(fft2(part), fourier_matrix(10) * a * fourier_matrix(12)));
    BOOST_TEST(is_close(row_ifft(part), a * fourier_matrix(12).adjoint() / 12));
    BOOST_TEST(
        is_close(column_ifft(trans(part)), fourier_matrix(12).adjoint() * a.transpose() / 12));
    BOOST_TEST(is_close(ifft2(fft2(part)), a));
  });
}

BOOST_AUTO_TEST_CASE(real_transforms_keep_half_of_the_spectrum) {
  const tilia::scoped_settings scope(as_usual.settings);
  const vector<complex> y = rfft(vector<int>{1, 2, 3, 4, 5});
  BOOST_TEST(norm_inf(y - vector<complex>{15, {-2.5, 3.440955}, {-2.5, 0.812299}}) < 1e-6);
  BOOST_TEST(norm_inf(irfft(y, 5) - vector<double>{1, 2, 3, 4, 5}) < 1e-14);
  BOOST_TEST(norm_inf(irfft(rfft(vector<float>{3, 1, 4, 1}), 4) - vector<float>{3, 1, 4, 1}) <
             1e-6F);
  BOOST_TEST(holds(irfft(vector<complex>{{8, 5}}, 4), {2, 2, 2, 2}));
  BOOST_TEST(holds(irfft(y, 1), {15}));
  BOOST_TEST(irfft(y, 0).size() == 0U);
}

BOOST_AUTO_TEST_CASE(a_long_transform_finds_its_tone_and_spoils_no_operand) {
  constexpr std::size_t n = 1 << 18;
  const vector<complex> before =
      element_exp(complex(0, 2 * std::numbers::pi * 5 / n) * tilia::linspace(0., n - 1., n));
  const vector<complex> x = 1. * before;
  vector<complex> y;
  BOOST_TEST(std::ranges::contains(tilia::plan_of([&] { y = fft(x); }).kernels, "fft"));
  BOOST_TEST(norm_inf(y / n - tilia::unit_vector<double>(n, 5)) < 1e-14);
  BOOST_TEST(all(element_equal(x, before)));
}

BOOST_AUTO_TEST_CASE(convolution_is_the_product_of_polynomials) {
  const tilia::scoped_settings scope(as_usual.settings);
  BOOST_TEST(holds(convolve(vector<int>{1, 2}, vector<int>{3, 4, 5}), {3, 10, 13, 10}));
  BOOST_TEST(convolve(vector<float>(), vector<float>(3)).size() == 0U);
  for (const Eigen::Index taps : {7, 200}) {
    const Eigen::VectorXcd x = normal_entries<complex>(333, 1, 1);
    const Eigen::VectorXcd h = normal_entries<double>(taps, 1, 2);
    Eigen::VectorXcd sums = Eigen::VectorXcd::Zero(332 + taps);
    for (Eigen::Index k = 0; k < taps; ++k)
      sums.segment(k, 333) += h(k) * x;
    BOOST_TEST(is_close(convolve(tilia::wrap(x), real(tilia::wrap(h))), sums));
    BOOST_TEST(is_close(convolve(real(tilia::wrap(h)), real(tilia::wrap(x))),
                        sums.real().cast<complex>()));
  }
}

BOOST_AUTO_TEST_SUITE_END()
