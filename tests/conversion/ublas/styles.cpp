// Programs that spell out the namespace, reopen it, rely on argument lookup, or use odeint.
#include <boost/numeric/odeint/integrate/integrate_adaptive.hpp>
#include <boost/numeric/odeint/integrate/integrate_const.hpp>
#include <boost/numeric/odeint/stepper/generation.hpp>
#include <boost/numeric/odeint/stepper/implicit_euler.hpp>
#include <boost/numeric/odeint/stepper/runge_kutta4.hpp>
#include <boost/numeric/ublas/assignment.hpp>
#include <boost/numeric/ublas/banded.hpp>
#include <boost/numeric/ublas/blas.hpp>
#include <boost/numeric/ublas/hermitian.hpp>
#include <boost/numeric/ublas/io.hpp>
#include <boost/numeric/ublas/matrix_proxy.hpp>
#include <boost/numeric/ublas/operation_blocked.hpp>
#include <boost/numeric/ublas/symmetric.hpp>
#include <boost/numeric/ublas/triangular.hpp>

#include <algorithm>
#include <complex>
#include <iostream>

namespace boost::numeric::ublas {

template <class T, class A> class vector;

template <class E> double spread(const vector_expression<E>& e) {
  const vector<double> x = e;
  return *max_element(x.begin(), x.end()) - *min_element(x.begin(), x.end());
}

template <class T> struct scalar_cube : scalar_unary_functor<T> {
  static T apply(const T& x) { return x * x * x; }
};
template <class E>
BOOST_UBLAS_INLINE typename vector_unary_traits<E, scalar_cube<double>>::result_type
cubes(const vector_expression<E>& e) {
  return typename vector_unary_traits<E, scalar_cube<double>>::expression_type(e());
}

} // namespace boost::numeric::ublas

namespace {

namespace numeric = boost::numeric;
namespace odeint = numeric::odeint;
namespace ublas = numeric::ublas;
using state = boost::numeric::ublas::vector<double>;
using square = boost::numeric::ublas::matrix<double>;

template <class M> double first_of(const ublas::matrix_row<M>& line) { return line(0); }
template <class C> std::size_t length_of(const ublas::vector_container<C>& x) { return x().size(); }

// These are Tilia's too, for its own types.
square operator+(const square& a, double shift) {
  return a + shift * ublas::identity_matrix<double>(a.size1());
}
square operator*(const square& a, const square& b) { return prod(a, b); }
double sum(const square& a) { return a(0, 0); }

void own_operators() {
  square a(2, 2);
  a <<= 1, 2, 3, 4;
  std::cout << trans(a) + 1. << trans(a) * a << sum(a + a) << '\n';
  ublas::hermitian_matrix<std::complex<double>> z(2);
  z(0, 0) = z(1, 1) = 1;
  z(0, 1) = std::complex<double>(2, 3);
  const std::complex<double> mirrored = z(0, 1);
  std::cout << z << mirrored << '\n';
}

void lookup() {
  state x(4);
  x <<= 1, -2, 3, 0.5;
  square a(2, 4);
  a <<= x, 5, 6, 7, 8;
  const ublas::matrix_row<square> second(a, 1);
  std::cout << spread(x + x) << cubes(2 * x) << make_pair(x, 1).second << a << first_of(second)
            << length_of(x) << '\n';
  std::cout << ublas::type_traits<std::complex<double>>::type_abs({3, 4})
            << sizeof(ublas::promote_traits<float, double>::promote_type)
            << ublas::slice(7, -2, 3)(2) << ublas::zero_vector<>(2) << ublas::zero_matrix<>(1, 2)
            << '\n';
}

void further_proxies() {
  square a(3, 3);
  a <<= 1, 2, 3, 4, 5, 6, 7, 8, 9;
  ublas::matrix_vector_range<square> diagonal(a, ublas::range(0, 3), ublas::range(0, 3));
  const ublas::matrix_vector_slice<square> across(a, ublas::slice(0, 1, 3), ublas::slice(2, -1, 3));
  diagonal *= 2;
  std::cout << across << ublas::triangular_adaptor<square, ublas::strict_lower>(a)
            << ublas::triangular_adaptor<square, ublas::strict_upper>(a) << '\n';

  ublas::triangular_matrix<double, ublas::lower> l(3, 3);
  l.clear();
  ublas::matrix_column<decltype(l)> first(l, 0);
  first = row(a, 1);
  row(l, 2) *= 3;
  column(l, 1)(2) = -1;
  ublas::banded_matrix<double> band(3, 3, 1, 0);
  band.clear();
  column(band, 2)(2) = 4;
  std::cout << l << band << '\n';

  ublas::indirect_array<> order(2);
  order(0) = 2;
  order(1) = 0;
  ublas::matrix_indirect<square> corners(a, order, order);
  corners += ublas::identity_matrix<double>(2);
  ublas::matrix_row<square> top(a, 0);
  ublas::matrix_row<square> bottom(a, 2);
  top.swap(bottom);
  std::cout << corners << a << '\n';
  for (auto line = a.rbegin1(); line != a.rend1(); ++line)
    std::cout << line.index1() << *line.rbegin();

  ublas::unbounded_array<double> array(2, 7);
  ublas::bounded_array<double, 2> bounded(2);
  bounded[0] = 1;
  state x(2, array);
  ublas::blas_1::axpy(x, bounded[0], ublas::unit_vector<double>(2, 1));
  std::cout << x << ublas::block_prod<square, 2>(a, a) << '\n';
}

// The sizes are around those at which statements leave the program for the library.
void small_statements() {
  for (const std::size_t n : {1U, 3U, 32U, 33U}) {
    square a(n, n);
    ublas::matrix<double, ublas::column_major> b(n, n);
    state x(n);
    for (std::size_t i = 0; i < n; ++i)
      for (std::size_t j = 0; j < n; ++j)
        x(i) = b(j, i) = a(i, j) = static_cast<double>((i * i + 3 * j) % 7) - 2;
    a = prod(a, b) - 2 * trans(b) + outer_prod(x, -x) / 4;
    b = trans(b) + a;
    x = prod(a, x) + prod(x, b) + element_prod(x, column(b, 0));
    row(a, 0) += column(a, n - 1);
    project(x, ublas::slice(n - 1, -1, n)) -= x;
    std::cout << norm_frobenius(a - b) << ' ' << norm_1(x) << ' ' << norm_inf(row(a, 0)) << ' '
              << inner_prod(x, row(b, 0)) << ' ' << ublas::sum(column(a, 0)) << ' '
              << index_norm_inf(x) << '\n';
  }
}

void differential_equations() {
  const auto stiff = [](const state& x, state& slope, double /*time*/) {
    slope(0) = -101 * x(0) - 100 * x(1);
    slope(1) = x(0);
  };
  const auto jacobian = [](const state& /*x*/, square& j, double /*time*/) {
    j <<= -101, -100, 1, 0;
  };
  const auto with_time = [&](const state& x, square& j, double time, state& drift) {
    jacobian(x, j, time);
    drift.clear();
  };
  state x(2, 1);
  odeint::integrate_const(odeint::runge_kutta4<state>(), stiff, x, 0., 1., 0.001);
  std::cout << x;
  odeint::integrate_adaptive(odeint::make_controlled<odeint::runge_kutta_dopri5<state>>(1e-9, 1e-9),
                             stiff, x, 0., 1., 0.01);
  std::cout << x;
  odeint::integrate_const(odeint::make_dense_output<odeint::rosenbrock4<double>>(1e-9, 1e-9),
                          std::pair(stiff, with_time), x, 0., 1., 0.1);
  std::cout << x;
  odeint::implicit_euler<double>().do_step(std::pair(stiff, jacobian), x, 0, 0.1);
  std::cout << x << '\n';
}

} // namespace

int main() try {
  own_operators();
  lookup();
  further_proxies();
  small_statements();
  differential_equations();
} catch (const std::exception& failure) {
  std::cerr << failure.what() << '\n';
  return 1;
}
