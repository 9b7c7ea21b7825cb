// A ViennaCL program with eigenvalues, transforms, structured matrices and raw memory. Where the
// original's order or signs are arbitrary, it prints what does not depend on them.
#define VIENNACL_WITH_OPENCL // without which the structured matrices do not compile
#include <viennacl/circulant_matrix.hpp>
#include <viennacl/fft.hpp>
#include <viennacl/hankel_matrix.hpp>
#include <viennacl/linalg/eig.hpp>
#include <viennacl/linalg/maxmin.hpp>
#include <viennacl/linalg/nmf.hpp>
#include <viennacl/linalg/qr-method.hpp>
#include <viennacl/matrix.hpp>
#include <viennacl/toeplitz_matrix.hpp>
#include <viennacl/vandermonde_matrix.hpp>

#include <algorithm>
#include <cmath>
#include <iostream>
#include <numeric>
#include <vector>

namespace {

namespace linalg = viennacl::linalg;
using numbers = std::vector<double>;
using column = viennacl::vector<double>;
using table = viennacl::matrix<double>;

numbers wave(std::size_t size, double step = 1) {
  numbers x(size);
  for (std::size_t i = 0; i < size; ++i)
    x[i] = 1.5 + std::sin(step * static_cast<double>(i * i + 1));
  return x;
}

column wavy(std::size_t size, double step = 1) {
  column x(size);
  viennacl::copy(wave(size, step), x);
  return x;
}

table wavy_table(std::size_t rows, std::size_t columns) {
  table a(rows, columns);
  const numbers entries = wave(rows * columns);
  for (std::size_t k = 0; k < entries.size(); ++k)
    a(k / columns, k % columns) = entries[k];
  return a;
}

void print(const numbers& x) {
  for (const double entry : x)
    std::cout << entry << ' ';
  std::cout << '\n';
}

void print_sorted(numbers x) {
  std::sort(x.begin(), x.end()); // NOLINT(modernize-use-ranges): C++17
  print(x);
}

void eigenvalues() {
  const table half = wavy_table(6, 6);
  table a = trans(half);
  a += half;
  column x(6);
  std::cout << linalg::eig(a, linalg::power_iter_tag(1e-13), x) << ' ' << linalg::norm_2(x) << '\n';
  print(linalg::eig(
      a, linalg::lanczos_tag(0.75, 2, linalg::lanczos_tag::full_reorthogonalization, 6)));

  table q(6, 6);
  numbers values(6);
  linalg::qr_method_sym(a, q, values);
  print_sorted(values);
  const table scaled = linalg::prod(q, a);
  std::cout << table(linalg::prod(scaled, trans(q))) << '\n';

  numbers diagonal = wave(6);
  numbers beside = wave(6, 2);
  beside[0] = 0;
  print(linalg::bisect(diagonal, beside));
  q = viennacl::identity_matrix<double>(6);
  linalg::tql2(q, diagonal, beside);
  print_sorted(diagonal);
}

void factors() {
  const table v = wavy_table(5, 4);
  table w = wavy_table(5, 2);
  table h = wavy_table(2, 4);
  const linalg::nmf_config config(1e-9, 1e-12, 30, 10);
  linalg::nmf(v, w, h, config);
  std::cout << w << h << config.iters() << '\n';
}

void transforms() {
  column x = wavy(16); // the original's host back end is right only for powers of two
  column other = wavy(16, 2);
  column y(16);
  viennacl::fft(x, y);
  std::cout << y;
  viennacl::fft(x, y, 2, 1.);
  std::cout << y;
  viennacl::ifft(x, y);
  std::cout << y;
  linalg::convolve(x, other, y);
  std::cout << y;
  linalg::multiply_complex(x, other, y);
  std::cout << y;
  linalg::real_to_complex(x, y, 5);
  linalg::complex_to_real(y, other, 6);
  linalg::normalize(other);
  std::cout << y << other << '\n';
}

template <class Matrix> void structured(std::size_t entries) {
  Matrix a(4, 4);
  numbers given = wave(entries);
  viennacl::copy(given, a);
  table dense(4, 4);
  for (unsigned k = 0; k < 16; ++k)
    dense(k / 4, k % 4) = static_cast<double>(a(k / 4, k % 4));
  viennacl::copy(a, given);
  print(given);
  std::cout << dense << '\n';
  const column x = wavy(4, 2);
  column y(4);
#ifdef WITH_TILIA
  y = linalg::prod(a, x);
#else // some of the original's products have no host back end
  y = linalg::prod(dense, x);
#endif
  std::cout << y << '\n';
}

void raw_memory() {
  numbers host = wave(20);
  viennacl::matrix_base<double> part(host.data(), viennacl::MAIN_MEMORY, 2, 1, 2, 4, 2, 0, 3, 5,
                                     true);
  part *= 2.;
  print(host);

  column x = wavy(6);
  column y = wavy(6, 2);
  viennacl::vector_base<double> odd(x.handle(), 3, 1, 2);
  linalg::vector_assign(odd, 7.);
  viennacl::backend::memory_copy(x.handle(), y.handle(), 8, 16, 16);
  viennacl::backend::memory_read(y.handle(), 8, 32, host.data());
  print(host);

  column products(2);
  products = linalg::inner_prod(x, viennacl::tie(x, y));
  double largest = 0;
  linalg::max_cpu(y, largest);
  std::cout << products << largest << ' ' << viennacl::tools::align_to_multiple(130, 128) << '\n';
}

} // namespace

int main() try {
  std::cout.precision(9);
  viennacl::backend::default_memory_type(viennacl::MAIN_MEMORY);
  eigenvalues();
  factors();
  transforms();
  structured<viennacl::circulant_matrix<double>>(4);
  structured<viennacl::toeplitz_matrix<double>>(7);
  structured<viennacl::hankel_matrix<double>>(7);
  structured<viennacl::vandermonde_matrix<double>>(4);
  raw_memory();
} catch (const std::exception& failure) {
  std::cerr << failure.what() << '\n';
  return 1;
}
