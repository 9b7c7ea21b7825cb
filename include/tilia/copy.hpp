// `copy(from, to)` converts elements as `=` does, and sizes its target where that can be resized.
#pragma once

#include <tilia/detail/checks.hpp>
#include <tilia/wrap.hpp>

#include <cstddef>
#include <vector>

namespace tilia {

/// Copies strided memory into a matrix or a view.
template <class T, class To, detail::if_expression<To> = 0>
void copy(const strided_matrix<T>& from, To&& to) {
  to = detail::wrapped<detail::rank_of<To>>(from);
}
template <class T, class To, detail::if_expression<To> = 0>
void copy(const strided_vector<T>& from, To&& to) {
  to = wrap(from);
}

/// Copies into strided memory of the same size, and leaves its gaps alone.
template <class E, class T>
void copy(const matrix_expression<E>& from, const strided_matrix<T>& to) {
  wrap(to) = from;
}
template <class E, class T>
void copy(const vector_expression<E>& from, const strided_vector<T>& to) {
  wrap(to) = from;
}

/// Copies a vector of rows, all of one length, into a matrix or a view.
template <class T, class To, detail::if_expression<To> = 0>
void copy(const std::vector<std::vector<T>>& from, To&& to) {
  const std::size_t columns = from.empty() ? 0 : from.front().size();
  std::vector<T> entries;
  entries.reserve(from.size() * columns);
  for (std::size_t i = 0; i < from.size(); ++i) {
    if (from[i].size() != columns)
      detail::throw_ragged(i, from[i].size(), columns);
    entries.insert(entries.end(), from[i].begin(), from[i].end());
  }
  to = wrap(strided_matrix<const T>{entries.data(), from.size(), columns,
                                    static_cast<std::ptrdiff_t>(columns), 1});
}

/// Copies into a vector of rows.
template <class E, class T>
void copy(const matrix_expression<E>& from, std::vector<std::vector<T>>& to) {
  const std::size_t rows = from.size1();
  const auto columns = static_cast<std::ptrdiff_t>(from.size2());
  std::vector<T> entries(rows * from.size2());
  wrap(strided_matrix<T>{entries.data(), rows, from.size2(), columns, 1}) = from;
  to.resize(rows);
  auto first = entries.begin();
  for (std::vector<T>& row : to) {
    row.assign(first, first + columns);
    first += columns;
  }
}

namespace detail {

/// Asks without resolving the view, which is an error for a matrix that is wrapped as a vector.
template <class Wrapped> bool has_shape(const Wrapped& target, extent size) {
  const extent own = target.owner().whole.size;
  return own == size || (Wrapped::rank == 1 && own == extent{size.columns, size.rows});
}

/// Copies into another library's container. At a new size it is filled aside and then swapped in,
/// because `from` may read the old entries, and a failure must lose nothing.
template <class E, class Container, class Wrap, class Make>
void copy_resizing(const E& from, Container& to, Wrap wrap_container, Make make_container) {
  if (has_shape(wrap_container(to), from.shape())) {
    wrap_container(to) = from;
    return;
  }
  Container resized = make_container();
  wrap_container(resized) = from;
  to.swap(resized);
}

} // namespace detail

/// Copies a std::vector into a vector or a view.
template <class T, class Allocator, class To,
          std::enable_if_t<detail::is_element<T> && detail::is_expression<To>, int> = 0>
void copy(const std::vector<T, Allocator>& from, To&& to) {
  to = wrap(from);
}

/// Copies into a std::vector.
template <class E, class T, class Allocator>
void copy(const vector_expression<E>& from, std::vector<T, Allocator>& to) {
  detail::copy_resizing(
      from(), to, [](auto& v) { return wrap(v); },
      [&] { return std::vector<T, Allocator>(from.size(), to.get_allocator()); });
}

} // namespace tilia
