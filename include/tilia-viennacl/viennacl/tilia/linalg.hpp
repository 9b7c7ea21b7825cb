// ViennaCL's `linalg` functions and tools, on Tilia's own.
#pragma once

#include <viennacl/tilia/sparse.hpp>

#include <limits>
#include <numeric>

namespace viennacl {

namespace foreign {

template <class X>
using if_foreign =
    std::enable_if_t<(!tilia::detail::is_expression<X> || is_converted_sparse<X>) && !is_special<X>,
                     int>;

template <class V> auto vector_from(const V& v) {
  tilia::vector<entry_t<V>> result;
  viennacl::copy(v, result);
  return result;
}

/// Out of reach of `linalg::prod`, so that argument lookup finds uBLAS's.
template <class L, class R> auto own_product(const L& left, const R& right) {
  if constexpr (is_standard<L>)
    return vector_as<solution_t<R>>(tilia::prod(
        operand<entry_t<R>>(left, static_cast<vcl_size_t>(right.size())), vector_from(right)));
  else if constexpr (has_rows<L> && !is_converted_sparse<L>)
    return (left * right).eval();
  else
    return prod(left, right);
}

} // namespace foreign

namespace linalg {

// NOLINTBEGIN(misc-unused-using-decls)
using tilia::column_sum;
using tilia::element_abs;
using tilia::element_acos;
using tilia::element_acosh;
using tilia::element_asin;
using tilia::element_asinh;
using tilia::element_atan;
using tilia::element_atanh;
using tilia::element_ceil;
using tilia::element_cos;
using tilia::element_cosh;
using tilia::element_div;
using tilia::element_erf;
using tilia::element_erfc;
using tilia::element_exp;
using tilia::element_exp2;
using tilia::element_fabs;
using tilia::element_floor;
using tilia::element_log;
using tilia::element_log10;
using tilia::element_log2;
using tilia::element_pow;
using tilia::element_prod;
using tilia::element_round;
using tilia::element_sign;
using tilia::element_sin;
using tilia::element_sinh;
using tilia::element_sqrt;
using tilia::element_tan;
using tilia::element_tanh;
using tilia::element_trunc;
using tilia::index_norm_inf;
using tilia::inner_prod;
using tilia::inplace_solve;
using tilia::lower_tag;
using tilia::max;
using tilia::min;
using tilia::norm_1;
using tilia::norm_2;
using tilia::norm_frobenius;
using tilia::norm_inf;
using tilia::outer_prod;
using tilia::plane_rotation;
using tilia::prod;
using tilia::row_sum;
using tilia::solve;
using tilia::sum;
using tilia::unit_lower_tag;
using tilia::unit_upper_tag;
using tilia::upper_tag;
// NOLINTEND(misc-unused-using-decls)

/// The two functions that Tilia spells as formulas.
template <class E, int Rank> auto element_rsqrt(const tilia::expression<E, Rank>& x) {
  return element_div(1, element_sqrt(x));
}
template <class E, int Rank> auto element_exp10(const tilia::expression<E, Rank>& x) {
  return element_pow(10., x());
}

/// A sparse or a structured matrix times a vector or a matrix.
template <class L, class R, std::enable_if_t<is_special<L>, long> = 0>
auto prod(const L& left, const R& right) {
  return left.times(right);
}

/// Solves with one triangle of a sparse matrix.
template <class T, class B, bool Upper, bool Unit>
void inplace_solve(const sparse_base<T>& a, B&& b, tilia::triangle_tag<Upper, Unit> part) {
  b = tilia::solve(a.native(), b, part);
}

/// The inner products of x with each vector of a tuple.
template <class E, class T>
vector<T> inner_prod(const tilia::vector_expression<E>& x, const vector_tuple<T>& others) {
  vector<T> products(others.const_size());
  for (vcl_size_t i = 0; i < products.size(); ++i)
    subrange(products, i, i + 1).fill(tilia::inner_prod(x, others.const_at(i)));
  return products;
}

/// For objects of uBLAS or Eigen, that library's own product. A `std::vector` may hold rows or
/// maps.
template <class L, class R, foreign::if_foreign<L> = 0> auto prod(const L& left, const R& right) {
  return foreign::own_product(left, right);
}

/// For vectors of uBLAS, Eigen or the standard library.
template <class V, foreign::if_foreign<V> = 0> auto inner_prod(const V& x, const V& y) {
  return tilia::inner_prod(foreign::vector_from(x), foreign::vector_from(y)).value();
}
template <class V, foreign::if_foreign<V> = 0> auto norm_1(const V& x) {
  return tilia::norm_1(foreign::vector_from(x)).value();
}
template <class V, foreign::if_foreign<V> = 0> auto norm_2(const V& x) {
  return tilia::norm_2(foreign::vector_from(x)).value();
}
template <class V, foreign::if_foreign<V> = 0> auto norm_inf(const V& x) {
  return tilia::norm_inf(foreign::vector_from(x)).value();
}

/// The forms that end with their result: a plain number for `_cpu`, and a `scalar` for `_impl`.
#define TILIA_INTO_LAST(name)                                                                      \
  template <class X, class Out> void name##_cpu(const X& x, Out& out) {                            \
    out = tilia::name(x).value();                                                                  \
  }                                                                                                \
  template <class X, class Out> void name##_impl(const X& x, Out& out) { out = tilia::name(x); }
TILIA_INTO_LAST(norm_1)
TILIA_INTO_LAST(norm_2)
TILIA_INTO_LAST(norm_inf)
TILIA_INTO_LAST(max)
TILIA_INTO_LAST(min)
TILIA_INTO_LAST(sum)
#undef TILIA_INTO_LAST
template <class X, class Y, class Out> void inner_prod_cpu(const X& x, const Y& y, Out& out) {
  out = tilia::inner_prod(x, y).value();
}
template <class X, class Y, class Out> void inner_prod_impl(const X& x, const Y& y, Out&& out) {
  out = linalg::inner_prod(x, y);
}
template <class A, class X, class Out> void prod_impl(const A& a, const X& x, Out&& out) {
  out = linalg::prod(a, x);
}

/// Sets every entry.
template <class T, class Value>
void vector_assign(vector_base<T>& x, const Value& value, bool /*with_padding*/ = false) {
  x.fill(value);
}
template <class T, class Value>
void matrix_assign(matrix_base<T>& a, const Value& value, bool /*with_padding*/ = false) {
  a.fill(value);
}

/// Exchanges two scalars.
template <class T> void swap(scalar<T>& a, scalar<T>& b) { std::swap(a, b); }

template <class T> void inclusive_scan(const vector_base<T>& from, vector_base<T>& to) {
  to = tilia::inclusive_scan(from);
}
template <class T> void exclusive_scan(const vector_base<T>& from, vector_base<T>& to) {
  to = tilia::exclusive_scan(from);
}
template <class T> void inclusive_scan(vector_base<T>& x) { inclusive_scan(x, x); }
template <class T> void exclusive_scan(vector_base<T>& x) { exclusive_scan(x, x); }

/// LU without pivots. Where that spoils the factors, this throws and leaves the matrix as it was.
template <class T> void lu_factorize(matrix_base<T>& a) {
  tilia::detail::check_system("lu_factorize", a.shape());
  tilia::matrix<T> factors = a;
  tilia::detail::factor_lu_unpivoted(tilia::detail::target_of(factors));

  const tilia::vector<T> x = tilia::random_vector<T>(a.size1(), 1, tilia::uniform{-1, 1});
  const double error = norm_inf(tilia::prod(triangular(factors, unit_lower_tag()),
                                            tilia::prod(triangular(factors, upper_tag()), x)) -
                                tilia::prod(a, x));
  const double allowed = 15. * static_cast<double>(a.size1()) *
                         std::numeric_limits<tilia::detail::real_t<T>>::epsilon() *
                         norm_inf(a).value();
  const vcl_size_t pivot = index_norm_inf(element_div(1, diag(factors)));
  if (!(error <= allowed) || (a.size1() != 0 && T(factors(pivot, pivot)) == T()))
    throw tilia::singular_error(
        "lu_factorize: pivot " + std::to_string(pivot) +
            " is too small for LU without pivots; use tilia::lu(A) or tilia::solve(A, b)",
        pivot);
  a = factors;
}

template <class T, int Rank>
void lu_substitute(const matrix_base<T>& factors, dense_base<T, Rank>& b) {
  tilia::pivots none(factors.size1());
  std::iota(none.begin(), none.end(), 0); // NOLINT(modernize-use-ranges): C++17
  inplace_lu_solve(factors, none, b);
}

/// Gives the factor 2/(vᵀv) of each reflector. The calls below do not need them.
template <class T> std::vector<T> inplace_qr(matrix_base<T>& a, vcl_size_t /*block*/ = 16) {
  tilia::inplace_qr(a);
  const auto vectors =
      triangular(subrange(a, 0, a.size1(), 0, std::min(a.size1(), a.size2())), unit_lower_tag());
  std::vector<T> betas;
  tilia::copy(element_div(2, column_sum(element_prod(vectors, vectors))), betas);
  betas.resize(a.size2());
  return betas;
}

/// A matrix of uBLAS or Eigen, on a device.
template <class M> auto loaded(const M& foreign_matrix) {
  matrix<std::decay_t<decltype(foreign_matrix(0, 0))>, column_major> result;
  viennacl::copy(foreign_matrix, result);
  return result;
}
template <class T, class Layout, unsigned Alignment>
const auto& loaded(const matrix<T, Layout, Alignment>& own) {
  return own;
}

template <class M, foreign::if_foreign<M> = 0> auto inplace_qr(M& a, vcl_size_t /*block*/ = 16) {
  auto factors = loaded(a);
  auto betas = linalg::inplace_qr(factors);
  viennacl::copy(factors, a);
  return betas;
}

template <class M, class T, class V>
void inplace_qr_apply_trans_Q(const M& factors, const std::vector<T>& /*betas*/, V& b) {
  tilia::vector<T> x;
  viennacl::copy(b, x);
  apply_q_adjoint(loaded(factors), x);
  viennacl::copy(x, b);
}

template <class M, class T>
void recoverQ(const M& factors, const std::vector<T>& /*betas*/, M& q, M& r) {
  const auto& packed = loaded(factors);
  tilia::matrix<T> full = tilia::identity_matrix<T>(packed.size1());
  apply_q(packed, full);
  viennacl::copy(full, q);
  viennacl::copy(triangular(packed, upper_tag()), r);
}

} // namespace linalg

} // namespace viennacl
