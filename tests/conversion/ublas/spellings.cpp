// The rest of what uBLAS programs rely on: references, proxies, structured and bounded types.
#include "library.hpp"

#include <algorithm>
#include <complex>
#include <iostream>
#include <numeric>
#include <sstream>

using namespace ublas;

namespace {

template <class M> M counted(std::size_t rows, std::size_t columns) {
  M result(rows, columns);
  for (std::size_t i = 0; i < rows; ++i)
    for (std::size_t j = 0; j < columns; ++j)
      result(i, j) = static_cast<double>((i * i + 3 * j) % 7 + (i == j ? 9 : 0));
  return result;
}

void references() {
  auto a = counted<matrix<double>>(120, 120); // large enough for the device
  const auto b = counted<matrix<double, column_major>>(120, 120);
  double* const first = &a(0, 0);
  double& corner_entry = a(119, 119);
  auto before = a(0, 1);
  noalias(a) += prod(b, b);
  first[1] = 5;
  const matrix<double> c = prod(a, b);
  corner_entry = 1e6;
  std::cout << before << ' ' << c(0, 0) << ' ' << c(119, 119) << ' ' << norm_1(a) << ' '
            << b.data()[1] << '\n';
  a.clear();
  std::cout << first[1] << ' ' << std::max(a(0, 0), 2.) << '\n';
  a(1, 1) = 4;
  a.resize(2, 3);
  std::cout << a << '\n';
}

void proxies() {
  auto a = counted<matrix<double>>(4, 4);
  matrix_row<matrix<double>> top(a, 0);
  const matrix_column<const matrix<double>> last(a, 3);
  matrix_range<matrix<double>> block = project(a, range(1, 3), range::all());
  matrix_slice<matrix<double>> corners(a, slice(0, 3, 2), slice(0, 3, 2));
  std::sort(top.begin(), top.end());
  block *= 2;
  corners.plus_assign(identity_matrix<double>(2));
  row(a, 1).swap(row(a, 2));
  vector<double> x(last);
  vector_range<vector<double>> middle(x, range(1, 3));
  vector_slice<vector<double>> ends(x, slice(3, -3, 2));
  middle.assign(ends);
  std::reverse(x.begin(), x.end());
  for (vector<double>::const_iterator it = x.begin(); it != x.end(); ++it)
    std::cout << it.index() << ' ' << *it << ' ';
  std::cout << a << std::accumulate(last.begin(), last.end(), 0.) << prec_inner_prod(x, x) << '\n';
}

void structures() {
  auto a = counted<matrix<double>>(3, 3);
  const vector<double> x = row(a, 1);
  const triangular_matrix<double, upper> u = triangular_adaptor<matrix<double>, upper>(a);
  const triangular_adaptor<matrix<double>, unit_lower> l(a);
  symmetric_matrix<double> s(3);
  s.clear();
  s(0, 2) = 7;
  s += outer_prod(x, x);
  symmetric_adaptor<matrix<double>, upper> mirrored(a);
  mirrored(2, 0) = -1;
  std::cout << u << u(2, 0) << l << l(1, 1) << s << mirrored
            << banded_adaptor<matrix<double>>(a, 0, 1) << '\n';
  std::cout << prod(u, s) << solve(u, x, upper_tag()) << solve(x, a, lower_tag()) << '\n';
  triangular_adaptor<matrix<double>, lower> half(a);
  half *= 2;
  std::cout << a << '\n';

  hermitian_matrix<std::complex<double>> z(2);
  z(0, 0) = z(1, 1) = 1;
  z(1, 0) = std::complex<double>(2, 3);
  const matrix<std::complex<double>> dense_z = z;
  std::cout << dense_z << herm(dense_z) << real(dense_z) << imag(conj(dense_z)) << '\n';
}

void bounded_and_text() {
  const auto a = counted<bounded_matrix<double, 3, 3>>(3, 3);
  c_matrix<double, 3, 3> b = prod(a, a);
  bounded_vector<double, 3> x;
  std::istringstream("[3](1, 2.5, -3)") >> x;
  const c_vector<double, 3> y = prod(b, x);
  std::cout << b.data()[4] << ' ' << *y.data() << ' ' << element_div(y, x) << '\n';
}

// Names that Tilia has too.
template <class E> double determinant(const matrix_expression<E>& a) { return a()(0, 0) + 100; }
matrix<double> diag(const matrix<double>& a) { return 3 * a; }

void own_helpers_and_copies() {
  matrix<double> a(2, 2, 1);
  a.resize(2, 2, false);
  const matrix_row<const matrix<double>> top(a, 0);
  banded_matrix<double> wide(3, 3, 1, 1);
  wide.clear();
  wide(0, 1) = 5;
  banded_matrix<double> copied;
  copied = wide;
  std::cout << determinant(a) << diag(a) << top << copied << copied.lower() << '\n';

  c_vector<double, 1> first = scalar_vector<double>(1, 6);
  c_vector<double, 1> second = scalar_vector<double>(1, 7);
  const double* const kept = first.data();
  std::swap(first, second);
  std::cout << *kept << '\n';

  matrix<double> squared(2, 2);
  opb_prod(counted<matrix<double>>(2, 2), counted<matrix<double>>(2, 2), squared, true);
  std::cout << squared << norm_2_square(first) << '\n';
}

void factorizations() {
  matrix<double> twice(2, 2, 1);
  permutation_matrix<> pm(2);
  std::cout << lu_factorize(twice, pm) << pm << '\n';
  for (const std::size_t n : {3U, 70U}) {
    matrix<double> a = counted<matrix<double>>(n, n) + 30 * identity_matrix<double>(n);
    a(0, 0) = 1; // with pivots, this row would move
    a(1, 0) = 2;
    vector<double> x(n, 1);
    std::cout << lu_factorize(a) << ' ' << a(1, 0) << ' ';
    lu_substitute(static_cast<const matrix<double>&>(a), x);
    std::cout << x(0) << ' ' << x(n - 1) << '\n';
  }
}

} // namespace

int main() try {
  references();
  proxies();
  structures();
  bounded_and_text();
  own_helpers_and_copies();
  factorizations();
} catch (const std::exception& failure) {
  std::cerr << failure.what() << '\n';
  return 1;
}
