// Operations that need a new matrix, or that write to two places.
#pragma once

#include <tilia/matrix.hpp>
#include <tilia/vector.hpp>
#include <tilia/views.hpp>

#include <cstddef>
#include <type_traits>

namespace tilia {

namespace detail {

/// The container that holds the value of an expression.
template <class E>
using container_for = std::conditional_t<rank_of<E> == 2, matrix<value_t<E>>, vector<value_t<E>>>;

/// A matrix of zeros, with the element type and any modulus of an expression.
template <class E> auto zeros_like(const E& e, std::size_t rows, std::size_t columns) {
  if constexpr (is_residue<value_t<E>>)
    return matrix<residue>(rows, columns, e.modulus());
  else
    return matrix<value_t<E>>(rows, columns);
}

/// Exchanges the entries of two views of one size: `swap(row(A, 0), row(A, 1))`.
template <class E, class Slicer, class F, class OtherSelector, int Rank>
void swap(stored_part<E, Slicer, Rank> a, stored_part<F, OtherSelector, Rank> b) {
  a.swap(b);
}

} // namespace detail

using detail::swap;

/// The square matrix that has a vector as a diagonal: the main one, or that so far above it.
template <class E, detail::unless_ublas<E> = 0>
auto diag(const vector_expression<E>& entries, std::ptrdiff_t above = 0) {
  const auto shift = static_cast<std::size_t>(above);
  const std::size_t size = entries.size() + (above < 0 ? -shift : shift);
  auto result = detail::zeros_like(entries(), size, size);
  diag(result, above) = entries;
  return result;
}

/// Replaces x and y by `c·x + s·y` and `c·y - s·x`.
template <class X, class Y, class C, class S, detail::if_expression<X> = 0>
void plane_rotation(X&& x, Y&& y, const C& c, const S& s) {
  detail::check_writable("plane_rotation", x.resolve());
  const detail::container_for<X> new_x = c * x + s * y;
  y = c * y - s * x;
  x = new_x;
}

} // namespace tilia
