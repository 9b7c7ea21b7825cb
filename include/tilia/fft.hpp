// Discrete Fourier transforms of any length, with NumPy's conventions. Each is computed at once.
// Integers are taken as double.
#pragma once

#include <tilia/detail/export.hpp>
#include <tilia/lu.hpp>
#include <tilia/matrix.hpp>
#include <tilia/vector.hpp>

#include <complex>
#include <cstddef>
#include <string>

namespace tilia {
namespace detail {

enum class fourier_axes { columns, rows, both };

/// The types are those of the results.
TILIA_API handle fourier_transform(element_type type, node& x, fourier_axes axes, bool is_inverse);
TILIA_API handle real_fourier_transform(element_type type, node& x);
TILIA_API handle inverse_real_fourier_transform(element_type type, node& spectrum,
                                                std::size_t length);
TILIA_API handle convolution(element_type type, node& x, node& h);

template <class E> using spectrum_t = std::complex<real_t<factor_t<E>>>;

template <class Result, class E>
Result transformed(const E& x, fourier_axes axes, bool is_inverse) {
  return Result::adopting(
      fourier_transform(type_of<spectrum_t<E>>(), lowered(x).root(), axes, is_inverse));
}

} // namespace detail

/// Entry k is the sum over j of x(j)·exp(−2πi·j·k/n).
template <class E> auto fft(const vector_expression<E>& x) {
  return detail::transformed<vector<detail::spectrum_t<E>>>(x(), detail::fourier_axes::columns,
                                                            false);
}

/// The inverse, which divides by n.
template <class E> auto ifft(const vector_expression<E>& x) {
  return detail::transformed<vector<detail::spectrum_t<E>>>(x(), detail::fourier_axes::columns,
                                                            true);
}

/// The transform of each row.
template <class E> auto row_fft(const matrix_expression<E>& x) {
  return detail::transformed<matrix<detail::spectrum_t<E>>>(x(), detail::fourier_axes::rows, false);
}

/// Its inverse.
template <class E> auto row_ifft(const matrix_expression<E>& x) {
  return detail::transformed<matrix<detail::spectrum_t<E>>>(x(), detail::fourier_axes::rows, true);
}

/// The transform of each column.
template <class E> auto column_fft(const matrix_expression<E>& x) {
  return detail::transformed<matrix<detail::spectrum_t<E>>>(x(), detail::fourier_axes::columns,
                                                            false);
}

/// Its inverse.
template <class E> auto column_ifft(const matrix_expression<E>& x) {
  return detail::transformed<matrix<detail::spectrum_t<E>>>(x(), detail::fourier_axes::columns,
                                                            true);
}

/// The transform along both sides.
template <class E> auto fft2(const matrix_expression<E>& x) {
  return detail::transformed<matrix<detail::spectrum_t<E>>>(x(), detail::fourier_axes::both, false);
}

/// Its inverse.
template <class E> auto ifft2(const matrix_expression<E>& x) {
  return detail::transformed<matrix<detail::spectrum_t<E>>>(x(), detail::fourier_axes::both, true);
}

/// The first n/2 + 1 entries of the transform of a real vector. The others are their conjugates.
template <class E> auto rfft(const vector_expression<E>& x) {
  static_assert(!detail::is_complex<detail::value_t<E>>,
                "tilia: rfft takes a real vector; for a complex one there is fft");
  using Z = detail::spectrum_t<E>;
  return vector<Z>::adopting(
      real_fourier_transform(detail::type_of<Z>(), detail::lowered(x()).root()));
}

/// The real vector of that length which has this `rfft`. Entries that are missing are zero, and
/// spare ones are ignored.
template <class E> auto irfft(const vector_expression<E>& spectrum, std::size_t length) {
  using T = detail::real_t<detail::factor_t<E>>;
  return vector<T>::adopting(inverse_real_fourier_transform(
      detail::type_of<T>(), detail::lowered(spectrum()).root(), length));
}

/// All n + m − 1 sums of x(j)·h(k − j). Integers stay integers, and are exact.
template <class X, class H>
auto convolve(const vector_expression<X>& x, const vector_expression<H>& h) {
  using T = detail::promoted_t<detail::value_t<X>, detail::value_t<H>>;
  static_assert(!detail::is_residue<T>, "tilia: convolve is not for residues");
  return vector<T>::adopting(
      convolution(detail::type_of<T>(), detail::lowered(x()).root(), detail::lowered(h()).root()));
}

/// The n sums of x(j)·h((k − j) mod n): the circulant matrix whose first column is h, times x.
template <class X, class H>
auto circular_convolve(const vector_expression<X>& x, const vector_expression<H>& h) {
  const std::size_t n = x.size();
  if (h.size() != n)
    throw shape_error("circular_convolve: the vectors have " + std::to_string(n) + " and " +
                      std::to_string(h.size()) + " entries; these must be equal");
  using result = decltype(convolve(x, h));
  if (n == 0)
    return result();
  result sums = convolve(x, h);
  subrange(sums, 0, n - 1) += subrange(sums, n, 2 * n - 1);
  return result(subrange(sums, 0, n));
}

} // namespace tilia
