#pragma once

#include <tilia/detail/slicing.hpp>

#include <cstddef>
#include <memory>
#include <type_traits>
#include <vector>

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

/// A vector in the user's memory: entry i is `first[i * stride]`.
template <class T> struct strided_vector {
  T* first;
  std::size_t size;
  std::ptrdiff_t stride = 1;
};

template <class T, class... Sizes> strided_vector(T*, Sizes...) -> strided_vector<T>;

namespace detail {

template <int Rank, class T> auto wrapped(const strided_matrix<T>& memory) {
  static_assert(!is_residue<T>, "tilia: copy residues from and to plain numbers");
  const whole<T, 2> all(
      std::make_shared<handle>(expose({memory.first, type_of<std::remove_const_t<T>>(), memory.rows,
                                       memory.columns, memory.row_stride, memory.column_stride})));
  return part_of<Rank>(all, std::conditional_t<Rank == 2, everything, only_line>());
}

} // namespace detail

/// The user's memory as an operand or a destination. A statement is done with it on return.
template <class T> auto wrap(const strided_matrix<T>& memory) { return detail::wrapped<2>(memory); }
template <class T> auto wrap(const strided_vector<T>& memory) {
  return detail::wrapped<1>(strided_matrix<T>{memory.first, memory.size, 1, memory.stride, 1});
}
template <class T, class Allocator, class = detail::number_t<T>>
auto wrap(std::vector<T, Allocator>& v) {
  return wrap(strided_vector{v.data(), v.size()});
}
template <class T, class Allocator, class = detail::number_t<T>>
auto wrap(const std::vector<T, Allocator>& v) {
  return wrap(strided_vector{v.data(), v.size()});
}
template <class T, class Allocator>
void wrap(const std::vector<T, Allocator>&&) = delete; // it would not live long enough

} // namespace tilia
