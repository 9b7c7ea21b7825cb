// Views copy nothing. A view of a matrix can be assigned to; a view of a formula computes only the
// entries in it. Bounds are checked each time that a view is used.
#pragma once

#include <tilia/detail/slicing.hpp>
#include <tilia/slice.hpp>

#include <cstddef>
#include <type_traits>
#include <utility>

namespace tilia {

/// The transpose. That of a vector is the vector, as in uBLAS.
template <class E, detail::if_expression<E> = 0> auto trans(E&& e) {
  constexpr int rank = detail::rank_of<E>;
  return detail::part_of<rank>(
      e(), std::conditional_t<rank == 2, detail::transposition, detail::everything>());
}

/// Row i, as a vector.
template <class E, detail::if_expression<E> = 0> auto row(E&& e, std::size_t i) {
  static_assert(detail::rank_of<E> == 2, "tilia: only a matrix has rows and columns");
  return detail::part_of<1>(e(), detail::one_row{i});
}

/// Column j, as a vector.
template <class E, detail::if_expression<E> = 0> auto column(E&& e, std::size_t j) {
  static_assert(detail::rank_of<E> == 2, "tilia: only a matrix has rows and columns");
  return detail::part_of<1>(e(), detail::one_column{j});
}

/// A diagonal of a matrix, as a vector: the main one, or that so far above it, or below if
/// negative.
template <class E, std::enable_if_t<detail::rank_of<E> == 2, int> = 0, detail::unless_ublas<E> = 0>
auto diag(E&& e, std::ptrdiff_t above = 0) {
  return detail::part_of<1>(e(), detail::diagonal{above});
}

/// The given entries of a vector, a `range` or a `slice`.
template <class E, detail::if_expression<E> = 0> auto project(E&& e, const slice& entries) {
  static_assert(detail::rank_of<E> == 1, "tilia: give both the rows and the columns of a matrix");
  return detail::part_of<1>(e(), detail::slices{entries, range(0, 1)});
}

/// Entries [start, stop) of a vector.
template <class E, detail::if_expression<E> = 0>
auto subrange(E&& e, std::size_t start, std::size_t stop) {
  return project(e, range(start, stop));
}

/// Entries `slice(start, stride, size)` of a vector.
template <class E, detail::if_expression<E> = 0>
auto subslice(E&& e, std::size_t start, std::ptrdiff_t stride, std::size_t size) {
  return project(e, slice(start, stride, size));
}

/// The given rows and columns, each a `range` or a `slice`.
template <class E, detail::if_expression<E> = 0>
auto project(E&& e, const slice& rows, const slice& columns) {
  static_assert(detail::rank_of<E> == 2, "tilia: only a matrix has rows and columns");
  return detail::part_of<2>(e(), detail::slices{rows, columns});
}

/// Rows [start1, stop1) and columns [start2, stop2).
template <class E, detail::if_expression<E> = 0>
auto subrange(E&& e, std::size_t start1, std::size_t stop1, std::size_t start2, std::size_t stop2) {
  return project(e, range(start1, stop1), range(start2, stop2));
}

/// Rows `slice(start1, stride1, size1)` and columns `slice(start2, stride2, size2)`.
template <class E, detail::if_expression<E> = 0>
auto subslice(E&& e, std::size_t start1, std::ptrdiff_t stride1, std::size_t size1,
              std::size_t start2, std::ptrdiff_t stride2, std::size_t size2) {
  return project(e, slice(start1, stride1, size1), slice(start2, stride2, size2));
}

/// Its argument. Overlap is found and handled without it.
template <class E, detail::if_expression<E> = 0> E&& noalias(E&& e) { return std::forward<E>(e); }

} // namespace tilia
