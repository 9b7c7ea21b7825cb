#pragma once

#include <tilia/lowering/selection.hpp>

#include <cstddef>
#include <memory>
#include <type_traits>

namespace tilia {

/// A matrix in the user's memory: entry (i, j) is `first[i * row_stride + j * column_stride]`.
template <class T> struct strided_matrix {
  T* first;
  std::size_t rows;
  std::size_t columns;
  std::ptrdiff_t row_stride;
  std::ptrdiff_t column_stride;
};

template <class T, class... Sizes> strided_matrix(T*, Sizes...) -> strided_matrix<T>;

namespace detail {

template <int Rank, class T> auto wrapped(const strided_matrix<T>& memory) {
  const whole<T, Rank> all(
      std::make_shared<handle>(expose({memory.first, type_of<std::remove_const_t<T>>(), memory.rows,
                                       memory.columns, memory.row_stride, memory.column_stride})));
  return part_of<Rank>(all, everything{});
}

} // namespace detail

/// The user's memory as an operand or a destination. A statement is done with it on return.
template <class T> auto wrap(const strided_matrix<T>& memory) { return detail::wrapped<2>(memory); }

} // namespace tilia
