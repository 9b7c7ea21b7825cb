// A ViennaCL program, without VIENNACL_WITH_OPENCL, that also uses uBLAS and Eigen.
#include <Eigen/Core>
#include <boost/numeric/ublas/io.hpp>
#include <boost/numeric/ublas/matrix.hpp>
#include <boost/numeric/ublas/matrix_proxy.hpp>

#define VIENNACL_WITH_UBLAS
#define VIENNACL_WITH_EIGEN
#include <viennacl/linalg/direct_solve.hpp>
#include <viennacl/linalg/inner_prod.hpp>
#include <viennacl/linalg/lu.hpp>
#include <viennacl/linalg/maxmin.hpp>
#include <viennacl/linalg/norm_2.hpp>
#include <viennacl/linalg/norm_frobenius.hpp>
#include <viennacl/linalg/prod.hpp>
#include <viennacl/linalg/qr.hpp>
#include <viennacl/linalg/sum.hpp>
#include <viennacl/matrix.hpp>
#include <viennacl/matrix_proxy.hpp>
#include <viennacl/vector_proxy.hpp>

#include <iostream>
#include <random>
#include <vector>

namespace {

namespace ublas = boost::numeric::ublas;
using namespace viennacl::linalg;
using matrix = viennacl::matrix<double>;
using vector = viennacl::vector<double>;

std::mt19937 engine(1);

ublas::matrix<double> noisy_on_host(std::size_t rows, std::size_t columns) {
  ublas::matrix<double> result(rows, columns);
  for (double& entry : result.data())
    entry = std::uniform_real_distribution<double>(-1, 1)(engine);
  return result;
}

matrix noisy(std::size_t rows, std::size_t columns) {
  matrix result(rows, columns);
  viennacl::copy(noisy_on_host(rows, columns), result);
  return result;
}

template <class T> void normalize(viennacl::vector_base<T>& x) {
  const typename viennacl::result_of::cpu_value_type<viennacl::vector_base<T>>::type length =
      norm_2(x);
  x /= length;
}

void ridge_three_ways() {
  const matrix data = noisy(200, 80);
  matrix gram = prod(trans(data), data);
  gram += matrix(viennacl::identity_matrix<double>(80));
  const vector b = viennacl::scalar_vector<double>(80, 1);

  vector x(80);
  vector residual = b;
  vector direction = b;
  for (int step = 0; step < 60; ++step) {
    const vector image = prod(gram, direction);
    const viennacl::scalar<double> squared = inner_prod(residual, residual);
    const double length =
        static_cast<double>(squared) / static_cast<double>(inner_prod(direction, image));
    x += length * direction;
    residual -= length * image;
    direction = residual + static_cast<double>(inner_prod(residual, residual)) /
                               static_cast<double>(squared) * direction;
  }

  vector component = viennacl::unit_vector<double>(80, 0);
  for (int round = 0; round < 50; ++round) {
    component = prod(gram, component);
    normalize(component);
  }

  vector y = b;
  lu_factorize(gram);
  lu_substitute(gram, y);
  std::cout << x[0] << ' ' << y(0) << ' ' << sum(y) << ' ' << max(component) << ' '
            << norm_2(solve(gram, b, upper_tag())) << '\n';
}

void neural_network() {
  const matrix inputs = noisy(100, 30);
  const matrix targets = noisy(100, 4);
  matrix weights = 0.1 * noisy(30, 4);
  for (int epoch = 0; epoch < 10; ++epoch) {
    const matrix sums = prod(inputs, weights);
    const matrix error = element_tanh(sums) - targets;
    const matrix slope = prod(trans(inputs), error);
    weights -= 0.01 * slope;
  }
  std::cout << norm_frobenius(weights) << ' ' << vector(column_sum(weights)) << '\n';
}

void kalman_filter() {
  const matrix identity = viennacl::identity_matrix<double>(4);
  const matrix f = identity + 0.1 * noisy(4, 4);
  matrix p = identity;
  vector x = viennacl::zero_vector<double>(4);
  for (int step = 0; step < 20; ++step) {
    const matrix moved = prod(f, p);
    p = prod(moved, trans(f));
    p += 0.01 * identity;
    matrix spread = p + 0.5 * identity;
    matrix gain = p; // transposed, since every state is measured
    lu_factorize(spread);
    lu_substitute(spread, gain);
    const vector predicted = prod(f, x);
    const vector surprise = vector(viennacl::scalar_vector<double>(4, step)) - predicted;
    x = prod(trans(gain), surprise);
    x += predicted;
    const matrix learnt = prod(trans(gain), p); // ViennaCL needs this temporary
    p -= learnt;
  }
  std::cout << x << ' ' << norm_frobenius(p) << '\n';
}

void elimination_by_elements() {
  matrix a = noisy(8, 8) + 4. * matrix(viennacl::identity_matrix<double>(8));
  for (std::size_t j = 0; j < 8; ++j)
    for (std::size_t i = j + 1; i < 8; ++i) {
      const double factor = a(i, j) / a(j, j);
      for (std::size_t c = j; c < 8; ++c)
        a(i, c) -= factor * a(j, c);
    }
  std::cout << vector(viennacl::diag(a)) << '\n';
}

void ranges_and_copies() {
  matrix a = noisy(4, 5);
  viennacl::matrix_range<matrix> block(a, viennacl::range(1, 3), viennacl::range(2, 5));
  a = a * 2.;
  block += noisy(2, 3);
  viennacl::project(a, viennacl::slice(0, 3, 2), viennacl::slice(0, 1, 2)) = noisy(2, 2);
  a(0, 4) = 7;
  std::cout << a << block.start2() << ' ' << block.stride1() << '\n';

  std::vector<double> host{3, 4, 5, 6};
  vector x(4);
  viennacl::copy(host.begin(), host.end(), x.begin());
  viennacl::vector_range<vector> front(x, viennacl::range(0, 2));
  normalize(front);
  viennacl::fast_copy(x.begin() + 1, x.end(), host.begin());
  vector over_host(host.data(), viennacl::MAIN_MEMORY, 4);
  over_host += vector(viennacl::column(a, 4));
  inclusive_scan(x);
  x.resize(5);
  viennacl::copy(std::vector<double>{8, 9}, x);
  std::cout << host[0] << ' ' << x << '\n';

  Eigen::MatrixXd eigen(4, 5);
  viennacl::copy(a, eigen);
  const ublas::matrix<double> u = noisy_on_host(5, 2);
  const ublas::matrix<double> twice = viennacl::linalg::prod(trans(u), u);
  std::cout << eigen(2, 3) << ' ' << twice << '\n';
}

void least_squares() {
  const ublas::matrix<double> original = noisy_on_host(30, 6);
  ublas::matrix<double> a = original;
  const std::vector<double> betas = inplace_qr(a);
  ublas::matrix<double> q(30, 30);
  ublas::matrix<double> r(30, 6);
  recoverQ(a, betas, q, r);
  ublas::vector<double> b = column(original, 2);
  inplace_qr_apply_trans_Q(a, betas, b);
  // The signs of the reflectors are each library's own choice.
  std::cout << std::abs(r(5, 5)) << ' ' << b(2) / r(2, 2) << ' ' << ublas::prod(q, r)(29, 5)
            << '\n';
}

} // namespace

int main() try {
  ridge_three_ways();
  neural_network();
  kalman_filter();
  elimination_by_elements();
  ranges_and_copies();
  least_squares();
} catch (const std::exception& failure) {
  std::cerr << failure.what() << '\n';
  return 1;
}
