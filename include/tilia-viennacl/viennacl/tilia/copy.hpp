// ViennaCL's `copy` takes any type that looks like a matrix or a vector, so these do too.
#pragma once

#include <viennacl/tilia/traits.hpp>

#include <algorithm>
#include <array>
#include <vector>

namespace viennacl {

namespace foreign {

/// The size of a matrix of uBLAS's kind or of Eigen's, or of a vector as a column.
template <int Rank, class M> std::array<vcl_size_t, 2> size_of(const M& m) {
  if constexpr (Rank == 1)
    return {traits::size(m), 1};
  else
    return {traits::size1(m), traits::size2(m)};
}

/// Calls `visit(i, j, place)` for each entry, where `place` counts row by row.
template <class M, class Visit> void for_each_entry(std::array<vcl_size_t, 2> size, Visit visit) {
  using number = std::conditional_t<has_rows<M>, std::ptrdiff_t, vcl_size_t>;
  for (vcl_size_t i = 0; i < size[0]; ++i)
    for (vcl_size_t j = 0; j < size[1]; ++j)
      visit(static_cast<number>(i), static_cast<number>(j), i * size[1] + j);
}

template <class T> auto by_rows(std::vector<T>& entries, std::array<vcl_size_t, 2> size) {
  return tilia::strided_matrix{entries.data(), size[0], size[1],
                               static_cast<vcl_ptrdiff_t>(size[1]), 1};
}

template <class From, class To> void copy_in(const From& from, To& to) {
  using T = typename To::value_type;
  const auto size = size_of<To::rank>(from);
  std::vector<T> entries(size[0] * size[1]);
  for_each_entry<From>(size, [&](auto i, [[maybe_unused]] auto j, vcl_size_t place) {
    if constexpr (To::rank == 1)
      entries[place] = static_cast<T>(from[i]);
    else
      entries[place] = static_cast<T>(from(i, j));
  });
  tilia::copy(by_rows(entries, size), to);
}

template <class From, class To> void copy_out(const From& from, To& to) {
  const auto size = size_of<From::rank>(to);
  std::vector<typename From::value_type> entries(size[0] * size[1]);
  tilia::detail::wrapped<From::rank>(by_rows(entries, size)) = from; // refuses another size
  for_each_entry<To>(size, [&](auto i, [[maybe_unused]] auto j, vcl_size_t place) {
    if constexpr (From::rank == 1)
      to[i] = entries[place];
    else
      to(i, j) = entries[place];
  });
}

/// A vector goes to the front of a longer one, whose other entries stay.
template <class From, class To> void copy_to_front(const From& from, To& to) {
  if (to.size() <= from.size())
    tilia::copy(from, to);
  else if constexpr (tilia::detail::is_expression<To>)
    tilia::copy(from, subrange(to, 0, from.size()));
  else
    tilia::copy(from, tilia::strided_vector{to.data(), from.size()});
}

/// A vector of that type with these entries.
template <class Vector, class E> Vector vector_as(const E& entries);

} // namespace foreign

template <class From, class To> void copy(const From& from, To&& to) {
  using tilia::detail::is_expression;
  using tilia::detail::rank_of;
  if constexpr (is_special<To>)
    to.copy_from(from);
  else if constexpr (is_special<From>)
    from.copy_to(to);
  else if constexpr (is_expression<From> && is_expression<To>)
    to = from;
  else if constexpr ((rank_of<From> == 1 && foreign::is_standard<std::decay_t<To>>) ||
                     (rank_of<To> == 1 && foreign::is_standard<From>))
    foreign::copy_to_front(from, to);
  else if constexpr (foreign::is_standard<From> || foreign::is_standard<std::decay_t<To>>)
    tilia::copy(from, to);
  else if constexpr (is_expression<To>)
    foreign::copy_in(from, to);
  else
    foreign::copy_out(from, to);
}

template <class Vector, class E> Vector foreign::vector_as(const E& entries) {
  Vector made(static_cast<decltype(made.size())>(entries.size()));
  viennacl::copy(entries, made);
  return made;
}

template <class Iterator, class V> void copy(Iterator first, Iterator last, vector_iterator<V> to) {
  const std::vector<typename V::value_type> entries(first, last);
  tilia::copy(entries, to.up_to(to + static_cast<vcl_ptrdiff_t>(entries.size())));
}
template <class V, class Iterator>
void copy(vector_iterator<V> first, vector_iterator<V> last, Iterator to) {
  std::vector<typename V::value_type> entries;
  tilia::copy(first.up_to(last), entries);
  std::copy(entries.begin(), entries.end(), to);
}
template <class V, class W>
void copy(vector_iterator<V> first, vector_iterator<V> last, vector_iterator<W> to) {
  to.up_to(to + (last - first)) = first.up_to(last);
}

template <class From, class To> void fast_copy(const From& from, To&& to) {
  viennacl::copy(from, to);
}
template <class From, class To, std::enable_if_t<!tilia::detail::is_expression<To>, int> = 0>
void fast_copy(From first, From last, To to) {
  viennacl::copy(first, last, to);
}

/// The same, and it too has ended on return.
template <class... Operands> void async_copy(Operands&&... operands) {
  viennacl::fast_copy(operands...);
}

/// A matrix's entries in its own layout, of its internal sizes.
template <class T, class Entry> auto as_stored(Entry* memory, const matrix_base<T>& like) {
  const auto pitch =
      static_cast<vcl_ptrdiff_t>(like.row_major() ? like.internal_size2() : like.internal_size1());
  return tilia::wrap(tilia::strided_matrix{memory, like.size1(), like.size2(),
                                           like.row_major() ? pitch : 1,
                                           like.row_major() ? 1 : pitch});
}
template <class Entry, class T> void fast_copy(Entry* first, Entry* last, matrix_base<T>& to) {
  const tilia::detail::extent stored{static_cast<vcl_ptrdiff_t>(to.internal_size1()),
                                     static_cast<vcl_ptrdiff_t>(to.internal_size2())};
  tilia::detail::check_room(stored, static_cast<vcl_size_t>(last - first));
  to = as_stored(first, to);
}
template <class T, class Layout, unsigned Alignment>
void fast_copy(const matrix<T, Layout, Alignment>& from, T* to) {
  as_stored(to, from) = from;
}

} // namespace viennacl
