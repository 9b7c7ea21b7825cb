// uBLAS's further spellings of products, and its BLAS. Unqualified calls reach the sparse forms
// too.
#pragma once

#include <tilia/ublas/containers.hpp>

#include <cstddef>

namespace TILIA_UBLAS {

/// result = left·right, or result += left·right unless `clear`.
template <class L, class R, class Result>
Result& axpy_prod(const L& left, const R& right, Result& result, bool clear = true) {
  clear ? void(result = prod(left, right)) : void(result += prod(left, right));
  return result;
}
template <class Result, class L, class R> Result axpy_prod(const L& left, const R& right) {
  return prod(left, right);
}
template <class L, class R, class Result>
Result& prod(const L& left, const R& right, Result& result) {
  return axpy_prod(left, right, result);
}
template <class L, class R, class Result>
Result& opb_prod(const L& left, const R& right, Result& result, bool clear = true) {
  return axpy_prod(left, right, result, clear);
}
template <class L, class R, class Result>
Result& sparse_prod(const L& left, const R& right, Result& result, bool clear = true) {
  return axpy_prod(left, right, result, clear);
}
template <class Result, class L, class R> Result opb_prod(const L& left, const R& right) {
  return prod(left, right);
}
template <class Result, class L, class R> Result sparse_prod(const L& left, const R& right) {
  return prod(left, right);
}
template <class Result, std::size_t Block, class L, class R>
Result block_prod(const L& left, const R& right) {
  return prod(left, right);
}

/// Products whose sums are in double.
template <class L, class R> auto prec_prod(const L& left, const R& right) {
  if constexpr (std::is_same_v<detail::real_t<detail::value_t<L>>, double>)
    return prod(left, right);
  else
    return prod(tilia::element_cast<detail::promoted_t<double, detail::value_t<L>>>(left), right);
}
template <class L, class R> auto prec_inner_prod(const L& left, const R& right) {
  return inner_prod(tilia::element_cast<detail::promoted_t<double, detail::value_t<L>>>(left),
                    right);
}

template <class E> auto norm_2_square(const vector_expression<E>& x) {
  if constexpr (detail::is_complex<detail::value_t<E>>)
    return sum(real(element_prod(x, conj(x))));
  else
    return inner_prod(x, x);
}

template <class M> std::size_t num_rows(const matrix_expression<M>& a) { return a().size1(); }
template <class M> std::size_t num_columns(const matrix_expression<M>& a) { return a().size2(); }

namespace blas_1 {

template <class V> auto asum(const V& x) { return norm_1(x); }
template <class V> auto nrm2(const V& x) { return norm_2(x); }
template <class V> auto amax(const V& x) { return norm_inf(x); }
template <class V, class W> auto dot(const V& x, const W& y) { return inner_prod(x, y); }
template <class V, class W> V& copy(V& to, const W& from) { return to = from; }
template <class V, class W> void swap(V& x, W& y) { x.swap(y); }
template <class V, class T> V& scal(V& x, const T& factor) { return x *= factor; }
template <class V, class T, class W> V& axpy(V& y, const T& factor, const W& x) {
  return y += factor * x;
}

} // namespace blas_1

namespace blas_2 {

template <class V, class T, class U, class M, class W>
V& gmv(V& y, const T& beta, const U& alpha, const M& a, const W& x) {
  return y = beta * y + alpha * prod(a, x);
}
template <class M, class T, class V, class W> M& gr(M& a, const T& alpha, const V& x, const W& y) {
  return a += alpha * outer_prod(x, y);
}

} // namespace blas_2

namespace blas_3 {

template <class M, class T, class U, class A, class B>
M& gmm(M& c, const T& beta, const U& alpha, const A& a, const B& b) {
  return blas_2::gmv(c, beta, alpha, a, b);
}

} // namespace blas_3

} // namespace TILIA_UBLAS
