// Five programs as people write them with uBLAS.
#include "library.hpp"

#include <algorithm>
#include <cmath>
#include <cstdio>
#include <iostream>
#include <random>

namespace {

using matrix = ublas::matrix<double>;
using vector = ublas::vector<double>;

std::mt19937 engine(1);
double noise() { return std::uniform_real_distribution<double>(-1, 1)(engine); }

matrix noisy(std::size_t rows, std::size_t columns) {
  matrix result(rows, columns);
  std::generate(result.data().begin(), result.data().end(), noise);
  return result;
}

template <class T> bool invert(const ublas::matrix<T>& input, ublas::matrix<T>& inverse) {
  ublas::matrix<T> a(input);
  ublas::permutation_matrix<std::size_t> pm(a.size1());
  if (lu_factorize(a, pm) != 0)
    return false;
  inverse.assign(ublas::identity_matrix<T>(a.size1()));
  lu_substitute(a, pm, inverse);
  return true;
}

template <class E> typename E::value_type trace(const ublas::matrix_expression<E>& e) {
  typename E::value_type total = 0;
  for (typename E::size_type i = 0; i < e().size1(); ++i)
    total += e()(i, i);
  return total;
}

void kalman_filter() {
  const ublas::identity_matrix<double> identity(6);
  matrix f = identity;
  subrange(f, 0, 3, 3, 6) = 0.1 * ublas::identity_matrix<double>(3);
  const matrix h = subrange(matrix(identity), 0, 3, 0, 6);
  matrix p = 10 * identity;
  vector x = ublas::zero_vector<double>(6);
  for (int step = 0; step < 50; ++step) {
    x = prod(f, x);
    p = prod(matrix(prod(f, p)), trans(f)) + 0.01 * identity;
    const vector measured =
        ublas::scalar_vector<double>(3, 0.2 * step) + 0.1 * column(noisy(3, 1), 0);
    const matrix spread = prod(p, trans(h));
    matrix inverse(3, 3);
    invert<double>(prod(h, spread) + 0.5 * ublas::identity_matrix<double>(3), inverse);
    const matrix gain = prod(spread, inverse);
    x += prod(gain, vector(measured - prod(h, x)));
    p = prod(identity - prod(gain, h), p);
  }
  std::cout << x << ' ' << trace(p) << ' ' << trace(prod(p, f)) << '\n';
}

void ridge_and_components() {
  const matrix data = noisy(300, 90);
  const vector y = prod(data, ublas::scalar_vector<double>(90, 1));
  matrix gram = prod(trans(data), data);
  matrix inverse(90, 90);
  invert<double>(gram + 5 * ublas::identity_matrix<double>(90), inverse);
  const vector weights = prod(inverse, vector(prod(y, data)));
  std::printf("%g %g\n", sum(weights), norm_inf(prod(data, weights) - y));

  for (int component = 0; component < 2; ++component) {
    vector v = ublas::unit_vector<double>(90, 0);
    for (int round = 0; round < 200; ++round) {
      v = prod(gram, v);
      v /= norm_2(v);
    }
    const auto value = inner_prod(v, prod(gram, v));
    gram -= value * outer_prod(v, v);
    std::printf("%g %zu\n", std::max(value, 0.), index_norm_inf(v));
  }
}

void neural_network() {
  const matrix inputs = noisy(200, 40);
  const matrix targets =
      0.1 * ublas::prod<ublas::matrix<double, ublas::column_major>>(inputs, noisy(40, 5));
  matrix first = 0.2 * noisy(40, 60);
  matrix second = 0.2 * noisy(60, 5);
  matrix hidden(200, 60);
  for (int epoch = 0; epoch <= 20; ++epoch) {
    noalias(hidden) = prod(inputs, first);
    for (auto line = hidden.begin1(); line != hidden.end1(); ++line)
      for (auto& entry : line)
        entry = std::tanh(entry);
    const matrix error = prod(hidden, second) - targets;
    const matrix back =
        element_prod(prod(error, trans(second)),
                     ublas::scalar_matrix<double>(200, 60, 1) - element_prod(hidden, hidden));
    second.minus_assign(0.0005 * prod(trans(hidden), error));
    noalias(first) -= 0.0005 * prod(trans(inputs), back);
    if (epoch % 10 == 0)
      std::cout << norm_frobenius(error) << '\n';
  }
}

void conjugate_gradients() {
  ublas::banded_matrix<double> a(100, 100, 1, 1);
  for (std::size_t i = 0; i < 100; ++i) {
    a(i, i) = 2.5;
    if (i > 0)
      a(i, i - 1) = a(i - 1, i) = -1;
  }
  vector x(100, 0);
  vector residual(100, 1);
  vector direction = residual;
  vector image(100);
  int steps = 0;
  for (auto squared = inner_prod(residual, residual); squared > 1e-14; ++steps) {
    axpy_prod(a, direction, image, true);
    const auto length = squared / inner_prod(direction, image);
    x.plus_assign(length * direction);
    residual -= length * image;
    const auto next = inner_prod(residual, residual);
    direction = residual + next / squared * direction;
    squared = next;
  }
  std::cout << steps << ' ' << subrange(x, 0, 3) << '\n';
}

void gaussian_elimination() {
  constexpr std::size_t n = 40;
  matrix a = noisy(n, n + 1);
  for (std::size_t j = 0; j < n; ++j) {
    const std::size_t best = j + index_norm_inf(subrange(vector(column(a, j)), j, n));
    for (std::size_t c = 0; c <= n; ++c)
      std::swap(a(j, c), a(best, c));
    for (std::size_t i = j + 1; i < n; ++i) {
      const auto factor = a(i, j) / a(j, j);
      for (std::size_t c = j; c <= n; ++c)
        a(i, c) -= factor * a(j, c);
    }
  }
  const auto x = solve(matrix(subrange(a, 0, n, 0, n)), vector(column(a, n)), ublas::upper_tag());
  std::printf("%g %g\n", x(0), x[n - 1]);
}

} // namespace

int main() try {
  kalman_filter();
  ridge_and_components();
  neural_network();
  conjugate_gradients();
  gaussian_elimination();
} catch (const std::exception& failure) {
  std::cerr << failure.what() << '\n';
  return 1;
}
