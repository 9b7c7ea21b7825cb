// uBLAS's sparse containers: assembly, iterators, raw arrays and formulas.
#include <boost/numeric/ublas/io.hpp>
#include <boost/numeric/ublas/lu.hpp>
#include <boost/numeric/ublas/matrix_proxy.hpp>
#include <boost/numeric/ublas/matrix_sparse.hpp>
#include <boost/numeric/ublas/operation.hpp>
#include <boost/numeric/ublas/operation_sparse.hpp>
#include <boost/numeric/ublas/vector_proxy.hpp>
#include <boost/numeric/ublas/vector_sparse.hpp>

#include <iostream>
#include <random>
#include <utility>

using namespace boost::numeric::ublas;

namespace {

template <class M> void print_stored(const M& a) {
  for (typename M::const_iterator1 line = a.begin1(); line != a.end1(); ++line)
    for (auto entry = line.begin(); entry != line.end(); ++entry)
      std::cout << entry.index1() << ',' << entry.index2() << ':' << *entry << ' ';
  for (auto line = a.begin2(); line != a.end2(); ++line)
    for (auto entry = line.begin(); entry != line.end(); ++entry)
      std::cout << *entry << ' ';
  std::cout << a.nnz() << '\n';
}

template <class M> M assembled(std::size_t n) {
  std::mt19937 random(1);
  M a(n, n, n);
  for (std::size_t k = 0; k < 3 * n; ++k) {
    const std::size_t i = random() % n;
    const std::size_t j = random() % n;
    const auto value = static_cast<double>(random() % 9 + 1);
    if (k % 5 == 4)
      a.erase_element(i, j);
    else
      a(i, j) += value;
  }
  for (std::size_t i = 0; i < n; ++i)
    a(i, i) = 64;
  return a;
}

template <class M> void elements() {
  auto a = assembled<M>(6);
  const double read = a(0, 5) + a(5, 0);
  a(1, 4) = 0;
  a(2, 2) /= 4;
  std::cout << read << (a.find_element(1, 4) != nullptr) << ' ';
  print_stored(a);
  const vector<double> x = row(a, 2);
  std::cout << prod(a, x);
  for (auto line = a.begin1(); line != a.end1(); ++line)
    for (auto entry = line.begin(); entry != line.end(); ++entry)
      *entry -= 0.5;
  M other = a;
  a.clear();
  a.swap(other);
  std::cout << prod(x, a) << other.nnz() << other.size2() << '\n';
}

template <class E> double through_base(const matrix_expression<E>& a, const vector<double>& x) {
  return sum(prod(a, x));
}

template <class M> void formulas() {
  auto a = assembled<M>(5);
  const matrix<double> dense = 2 * a + scalar_matrix<double>(5, 5, 1);
  const vector<double> x = column(dense, 1);
  M b = trans(a) - a / 2 + 3 * identity_matrix<double>(5);
  vector<double> y(5);
  axpy_prod(b, x, y);
  axpy_prod(x, a, y, false);
  std::cout << b << y << prod(trans(a), x) << prod(a, dense) << prod(dense, b) << norm_1(b)
            << norm_inf(a - b) << norm_frobenius(-a) << through_base(a, x) << '\n';
  M c(5, 5);
  sparse_prod(a, b, c);
  project(c, range(1, 3), range(2, 4)) += subrange(dense, 0, 2, 0, 2);
  row(c, 0) = column(a, 3);
  matrix_column<M> last(c, 4);
  last *= 2;
  noalias(c) -= prod(a, a);
  std::cout << c << inner_prod(row(a, 1), x) << project(c, slice(4, -2, 3), slice(0, 2, 2))
            << element_prod(a, dense) << solve(a, x, lower_tag()) << '\n';
  permutation_matrix<> pivots(5);
  lu_factorize(a, pivots);
  lu_substitute(a, pivots, y);
  c = zero_matrix<double>(5, 5);
  std::cout << y << c.nnz() << '\n';
}

template <class V> void vectors() {
  V v(8);
  v(6) = 2;
  v[1] += 3;
  v.insert_element(4, -1);
  V w = 2 * v + unit_vector<double>(8, 3);
  w.erase_element(4);
  for (typename V::const_iterator entry = w.begin(); entry != w.end(); ++entry)
    std::cout << entry.index() << ':' << *entry << ' ';
  const vector<double> dense = v - scalar_vector<double>(8, 1);
  subrange(w, 5, 7) = subrange(dense, 0, 2);
  std::cout << w << inner_prod(v, w) << inner_prod(dense, v) << norm_2(v) << sum(w) << norm_inf(w)
            << *v.rbegin() << outer_prod(v, w)(6, 1) << v.nnz() << '\n';
}

void raw_arrays() {
  compressed_matrix<double, column_major, 1, unbounded_array<int>> a(3, 4, 5);
  a.push_back(0, 0, 1);
  a.push_back(2, 0, 2);
  a.push_back(1, 1, 3);
  a.push_back(2, 1, 9);
  a.pop_back();
  std::cout << a.filled1() << a.filled2();
  a.complete_index1_data();
  for (std::size_t j = 0; j < a.filled1(); ++j)
    std::cout << a.index1_data()[j];
  double* const values = a.value_data().begin();
  const vector<double> ones(4, 1);
  std::cout << a.index2_data()[1] << prod(a, ones);
  values[2] = -7;
  std::cout << prod(a, ones);

  compressed_matrix<double> filled(2, 2, 2);
  for (std::size_t k = 0; k < 2; ++k) {
    filled.index1_data()[k + 1] = k + 1;
    filled.index2_data()[k] = 1 - k;
    filled.value_data()[k] = 5;
  }
  filled.set_filled(3, 2);
  coordinate_matrix<double> triplets(2, 2);
  triplets.append_element(1, 0, 1);
  triplets.append_element(0, 1, 2);
  triplets.append_element(1, 0, 4);
  triplets.sort();
  std::cout << filled << triplets << triplets.nnz() << triplets.index1_data()[1] << '\n';
}

void temporaries_and_factors() {
  auto a = assembled<compressed_matrix<double>>(4);
  const auto turned = trans(a + a);
  std::cout << turned;
  const vector<double> x(4, 2);
  vector<double> y = x * a(1, 1) + a(2, 2) * x / a(0, 0);
  noalias(y) += x(1) * row(a, 3);
  y -= column(a, 0);
  row(a, 1) = zero_vector<double>(4);
  std::cout << y << a.nnz();

  compressed_matrix<int> whole(1, 2);
  whole(0, 0) = whole(0, 1) = 10;
  whole *= 1.5;
  whole(0, 1) /= 0.5;
  coordinate_matrix<double> appended(2, 2);
  appended.insert_element(1, 0, 2) += 1;
  appended.insert_element(0, 1, 4);
  std::cout << whole << appended << '\n';
}

// A dense copy of this would take 80 GB.
void large_and_sparse() {
  constexpr std::size_t n = 100000;
  compressed_matrix<double> a(n, n);
  for (std::size_t i = 0; i < n; ++i)
    for (std::size_t j = std::max<std::size_t>(i, 1) - 1; j < std::min(i + 2, n); ++j)
      a(i, j) = i == j ? 4 : -1;
  compressed_matrix<double> b = 2 * a + a;
  vector<double> x(n, 1);
  vector<double> y(n);
  axpy_prod(b, x, y);
  for (std::size_t i = 0; i < n; ++i)
    x(i) += (y(i) - inner_prod(row(a, i), x)) / 4;
  const mapped_matrix<double> negated = -identity_matrix<double>(n) / 2;
  lu_substitute(std::as_const(a), x);
  std::cout << negated.nnz() << ' ' << sum(y) << ' ' << x(n / 2) << ' ' << b.nnz() << '\n';
}

} // namespace

int main() try {
  elements<compressed_matrix<double>>();
  elements<mapped_matrix<double, column_major>>();
  elements<coordinate_matrix<double>>();
  formulas<compressed_matrix<double>>();
  formulas<mapped_matrix<double, column_major>>();
  vectors<compressed_vector<double>>();
  vectors<mapped_vector<double>>();
  vectors<coordinate_vector<double>>();
  std::cout << assembled<mapped_vector_of_mapped_vector<double>>(3) << '\n';
  raw_arrays();
  temporaries_and_factors();
  large_and_sparse();
} catch (const std::exception& failure) {
  std::cerr << failure.what() << '\n';
  return 1;
}
