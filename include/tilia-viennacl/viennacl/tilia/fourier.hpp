// ViennaCL's Fourier transforms, on Tilia's own. Its complex numbers are pairs of real entries.
#pragma once

#include <viennacl/tilia/linalg.hpp>

#include <complex>
#include <string>

namespace viennacl {

namespace pairs {

/// The real parts (0) or the imaginary parts (1) of a matrix of pairs.
template <class M> auto parts(M&& a, vcl_size_t which) {
  if (a.size2() % 2 != 0)
    throw tilia::shape_error("complex numbers take two entries each, and there are " +
                             std::to_string(a.size2()));
  return tilia::project(std::forward<M>(a), range::all(),
                        slice(a.size2() == 0 ? 0 : which, 2, a.size2() / 2));
}

template <class M> auto read(const M& a) {
  using complex = std::complex<foreign::entry_t<M>>;
  return tilia::matrix<complex>(parts(a, 0) + complex(0, 1) * parts(a, 1));
}

template <class Z, class M> void write(const tilia::matrix<Z>& values, M&& to) {
  parts(to, 0) = real(values);
  parts(to, 1) = imag(values);
}

/// A vector as so many rows.
template <class V> auto rows(V& x, vcl_size_t count = 1) {
  if (count == 0 || x.size() % count != 0)
    throw tilia::shape_error("fft: " + std::to_string(x.size()) + " entries are no batch of " +
                             std::to_string(count));
  return tilia::reshape(x, count, x.size() / count);
}

/// The sums along each row with that sign in their exponents, which are not scaled.
template <class Z> tilia::matrix<Z> row_sums(const tilia::matrix<Z>& z, double sign) {
  if (sign != 1 && sign != -1)
    throw tilia::error("fft: the sign is " + std::to_string(sign) + ", and must be -1 or 1");
  if (sign < 0)
    return row_fft(z);
  return conj(row_fft(conj(z)));
}

} // namespace pairs

/// The unscaled transforms of a batch of vectors that lie end to end.
template <class T>
void fft(const vector_base<T>& in, vector_base<T>& out, vcl_size_t batch = 1, double sign = -1) {
  pairs::write(pairs::row_sums(pairs::read(pairs::rows(in, batch)), sign), pairs::rows(out, batch));
}
template <class T> void inplace_fft(vector_base<T>& x, vcl_size_t batch = 1, double sign = -1) {
  viennacl::fft(x, x, batch, sign);
}

/// Their inverses.
template <class T> void ifft(const vector_base<T>& in, vector_base<T>& out, vcl_size_t batch = 1) {
  pairs::write(row_ifft(pairs::read(pairs::rows(in, batch))), pairs::rows(out, batch));
}
template <class T> void inplace_ifft(vector_base<T>& x, vcl_size_t batch = 1) {
  viennacl::ifft(x, x, batch);
}

/// The unscaled transform along both sides.
template <class T> void fft(const matrix_base<T>& in, matrix_base<T>& out, double sign = -1) {
  auto z = pairs::read(in);
  for (int side = 0; side < 2; ++side)
    z = trans(pairs::row_sums(z, sign));
  pairs::write(z, out);
}
template <class T> void inplace_fft(matrix_base<T>& a, double sign = -1) {
  viennacl::fft(a, a, sign);
}

namespace linalg {

/// Transforms of so many points, each `stride` points after the last.
template <class T>
void direct(const vector_base<T>& in, vector_base<T>& out, vcl_size_t points, vcl_size_t stride,
            vcl_size_t batch, double sign = -1) {
  const auto rows = [&](auto& x) {
    const vcl_size_t pitch = 2 * (batch == 1 ? points : stride);
    return subrange(tilia::reshape(subrange(x, 0, batch * pitch), batch, pitch), 0, batch, 0,
                    2 * points);
  };
  pairs::write(pairs::row_sums(pairs::read(rows(in)), sign), rows(out));
}
template <class T>
void radix2(vector_base<T>& x, vcl_size_t points, vcl_size_t stride, vcl_size_t batch,
            double sign = -1) {
  direct(x, x, points, stride, batch, sign);
}
template <class T>
void bluestein(const vector_base<T>& in, vector_base<T>& out, vcl_size_t /*batch*/) {
  viennacl::fft(in, out);
}

/// The products of complex entries.
template <class T>
void multiply_complex(const vector_base<T>& a, const vector_base<T>& b, vector_base<T>& out) {
  pairs::write(eval(element_prod(pairs::read(pairs::rows(a)), pairs::read(pairs::rows(b)))),
               pairs::rows(out));
}

/// The circular convolution of complex vectors.
template <class T>
void convolve(const vector_base<T>& a, const vector_base<T>& b, vector_base<T>& out) {
  const auto sums =
      circular_convolve(row(pairs::read(pairs::rows(a)), 0), row(pairs::read(pairs::rows(b)), 0));
  pairs::write(eval(tilia::reshape(sums, 1, sums.size())), pairs::rows(out));
}
template <class T>
void convolve_i(const vector_base<T>& a, const vector_base<T>& b, vector_base<T>& out) {
  linalg::convolve(a, b, out);
}

/// Divides by the number of points.
template <class T> void normalize(vector_base<T>& x) { x /= static_cast<T>(x.size()) / 2; }

/// Reverses the real entries.
template <class T> void reverse(vector_base<T>& x) {
  if (!x.empty())
    x = subslice(x, x.size() - 1, -1, x.size());
}

/// The first so many numbers, with imaginary parts of zero or without theirs.
template <class T>
void real_to_complex(const vector_base<T>& in, vector_base<T>& out, vcl_size_t points) {
  subslice(out, 0, 2, points) = subrange(in, 0, points);
  subslice(out, points == 0 ? 0 : 1, 2, points).fill(0);
}
template <class T>
void complex_to_real(const vector_base<T>& in, vector_base<T>& out, vcl_size_t points) {
  subrange(out, 0, points) = subslice(in, 0, 2, points);
}

/// Transposes the complex entries. The result keeps its shape, and is filled row by row.
template <class T> void transpose(const matrix_base<T>& in, matrix_base<T>& out) {
  pairs::write(eval(tilia::reshape(trans(pairs::read(in)), out.size1(), out.size2() / 2)), out);
}
template <class T> void transpose(matrix_base<T>& a) { transpose(a, a); }

} // namespace linalg

} // namespace viennacl
