// Views copy nothing. A view of a matrix can be assigned to; a view of a formula computes only the
// entries in it. Bounds are checked each time that a view is used.
#pragma once

#include <tilia/lowering/selection.hpp>
#include <tilia/slice.hpp>

#include <cstddef>

namespace tilia {

/// The transpose.
template <class E, detail::if_expression<E> = 0> auto trans(E&& e) {
  return detail::part_of<2>(e(), detail::transposition{});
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
