// Views under the names of their types, and the proxies that go element by element.
#pragma once

#include <tilia/ublas/containers.hpp>

#include <cstddef>
#include <type_traits>
#include <utility>

namespace TILIA_UBLAS {
namespace detail {

/// The base of proxies that can exchange their entries, but not what they look at.
struct proxy_tag {};

inline extent seen_through(const window& part, extent place) {
  return {part.first.rows + place.rows * part.down.rows + place.columns * part.across.rows,
          part.first.columns + place.rows * part.down.columns +
              place.columns * part.across.columns};
}

/// A window on what another one shows.
inline window seen_through(const window& outer, const window& inner) {
  const window steps{{}, {}, outer.down, outer.across};
  return {inner.size, seen_through(outer, inner.first), seen_through(steps, inner.down),
          seen_through(steps, inner.across)};
}

/// What an expression that is no plain view has, given its `=`, its `shape()` and its `at(place)`.
template <class E, class T, int Rank>
class gathered_expression : public tilia::expression<E, Rank>,
                            public gathered_tag,
                            public common_members<E, T> {
public:
  using value_type = T;
  using dialect = ublas_dialect;

  const E& operator()() const { return static_cast<const E&>(*this); }
  E& operator()() { return static_cast<E&>(*this); }
  decltype(auto) operator()(std::size_t i, std::size_t j) const {
    return (*this)().at(checked<2>(i, j));
  }
  decltype(auto) operator()(std::size_t i, std::size_t j) { return (*this)().at(checked<2>(i, j)); }
  decltype(auto) operator()(std::size_t i) const { return (*this)().at(checked<1>(i, 0)); }
  decltype(auto) operator()(std::size_t i) { return (*this)().at(checked<1>(i, 0)); }
  decltype(auto) operator[](std::size_t i) const { return (*this)(i); }
  decltype(auto) operator[](std::size_t i) { return (*this)(i); }

  template <class R> E& operator+=(const R& right) { return (*this)() = (*this)() + right; }
  template <class R> E& operator-=(const R& right) { return (*this)() = (*this)() - right; }
  template <class R> E& operator*=(const R& factor) { return (*this)() = (*this)() * factor; }
  template <class R> E& operator/=(const R& divisor) { return (*this)() = (*this)() / divisor; }

protected:
  template <int Indices = Rank> extent checked(std::size_t i, std::size_t j) const {
    static_assert(Indices == Rank, "tilia: a matrix takes two indices, and a vector takes one");
    return checked_position(i, j, (*this)().shape());
  }
};

/// Exchanges the entries of two proxies of one size.
template <class A, class B> void swap_by_value(A& a, B& b) {
  check_same_size("swap", a.shape(), b.shape());
  const dense_t<value_t<A>, A::rank> old = a;
  a = b;
  b = old;
}

template <class M, class = void> inline constexpr bool has_structure = false;
template <class M>
inline constexpr bool has_structure<M, std::void_t<decltype(&M::is_writable)>> = true;

/// Entry (i, j) is the element of M at `seen_through(map, {i, j})`, where `map.size` is the size.
template <class M, class Map, int Rank>
class element_part : public gathered_expression<element_part<M, Map, Rank>, value_t<M>, Rank>,
                     public proxy_tag {
public:
  element_part(M& whole, Map map) : whole_(&whole), map_(std::move(map)) {}
  element_part(const element_part&) = default;
  ~element_part() = default;

  decltype(auto) at(extent place) { return element(*whole_, seen_through(map_, place)); }
  value_t<M> at(extent place) const {
    return element(std::as_const(*whole_), seen_through(map_, place));
  }

  element_part&
  operator=(const element_part& source) { // NOLINT(bugprone-unhandled-self-assignment)
    return *this = source.capture();
  }
  /// Of a structured matrix, it writes only the entries that are stored.
  template <class E> element_part& operator=(const tilia::expression<E, Rank>& source) {
    const dense_t<value_t<M>, Rank> values = source;
    check_same_size("=", shape(), values.shape());
    for_each_place(shape(), [&](extent place) {
      const extent to = seen_through(map_, place);
      if constexpr (has_structure<M>)
        if (!whole_->is_writable(to))
          return;
      element(*whole_, to) = element(values, place);
    });
    return *this;
  }
  template <class Other> void swap(Other&& other) { swap_by_value(*this, other); }

  extent shape() const { return map_.size; }
  auto capture() const {
    return gathered<value_t<M>, Rank>(shape(), [&](auto& copy) {
      for_each_place(shape(), [&](extent place) { element(copy, place) = element(*this, place); });
    });
  }
  template <int PartRank, class Slicer> auto part(Slicer slicer) {
    return element_part<M, part_map, PartRank>(*whole_, narrowed(slicer(shape())));
  }

private:
  struct nested_map {
    extent size;
    Map outer;
    window inner;
    friend extent seen_through(const nested_map& map, extent place) {
      return seen_through(map.outer, seen_through(map.inner, place));
    }
  };
  using part_map = std::conditional_t<std::is_same_v<Map, window>, window, nested_map>;

  part_map narrowed(const window& inner) const {
    if constexpr (std::is_same_v<Map, window>)
      return seen_through(map_, inner);
    else
      return {inner.size, map_, inner};
  }

  M* whole_;
  Map map_;
};

/// The rows and columns that two lists name.
struct listed_places {
  template <class Array>
  listed_places(const indirect_array<Array>& given_rows, const indirect_array<Array>& given_columns)
      : rows(given_rows.begin(), given_rows.end()),
        columns(given_columns.begin(), given_columns.end()) {}

  std::vector<index> rows;
  std::vector<index> columns;
  extent size{static_cast<index>(rows.size()), static_cast<index>(columns.size())};
};

inline extent seen_through(const listed_places& map, extent place) {
  return {map.rows[static_cast<std::size_t>(place.rows)],
          map.columns[static_cast<std::size_t>(place.columns)]};
}

/// The vector of the entries at `rows(i)` and `columns(i)`.
struct paired_slices {
  slice rows;
  slice columns;

  window operator()(extent size) const {
    const window block = slices{rows, columns}(size);
    check_same_length(static_cast<std::size_t>(block.size.rows),
                      static_cast<std::size_t>(block.size.columns));
    return {{block.size.rows, 1}, block.first, {block.down.rows, block.across.columns}};
  }
};

template <class M, class Slicer, int Rank>
using part_t = decltype(part_of<Rank>(std::declval<M&>()(), std::declval<Slicer>()));

/// A part under the name of its type. `row(A, i)` and the like convert to these.
template <class M, class Slicer, int Rank> struct named_part : part_t<M, Slicer, Rank> {
  using base = part_t<M, Slicer, Rank>;

  template <class Part, std::enable_if_t<std::is_convertible_v<const Part&, base>, int> = 0>
  named_part(const Part& same) : base(same) {}
  named_part(M& source, std::size_t i) : base(part_of<Rank>(source(), Slicer{i})) {}
  named_part(M& source, const slice& rows, const slice& columns = range(0, 1))
      : base(part_of<Rank>(source(), Slicer{rows, columns})) {}
  using base::operator=;
};

template <class M, class Slicer, int Rank>
std::true_type is_named_part(const named_part<M, Slicer, Rank>*);
std::false_type is_named_part(const void*);

template <class Proxy>
using if_proxy = std::enable_if_t<decltype(is_named_part(std::declval<Proxy*>()))::value ||
                                      std::is_base_of_v<proxy_tag, Proxy>,
                                  int>;

} // namespace detail

#define TILIA_NAMED_PART(name, slicer, rank)                                                       \
  template <class M> struct name : detail::named_part<M, detail::slicer, rank> {                   \
    using detail::named_part<M, detail::slicer, rank>::named_part;                                 \
    using detail::named_part<M, detail::slicer, rank>::operator=;                                  \
  };                                                                                               \
  template <class M, class First, class... Second> name(M&, First, Second...)->name<M>

TILIA_NAMED_PART(matrix_row, one_row, 1);
TILIA_NAMED_PART(matrix_column, one_column, 1);
TILIA_NAMED_PART(matrix_range, slices, 2);
TILIA_NAMED_PART(matrix_slice, slices, 2);
TILIA_NAMED_PART(vector_range, slices, 1);
TILIA_NAMED_PART(vector_slice, slices, 1);
TILIA_NAMED_PART(matrix_vector_range, paired_slices, 1);
TILIA_NAMED_PART(matrix_vector_slice, paired_slices, 1);

#undef TILIA_NAMED_PART

/// The rows and columns that two lists name.
template <class M, class Indices = indirect_array<>>
struct matrix_indirect : detail::element_part<M, detail::listed_places, 2> {
  matrix_indirect(M& whole, const Indices& rows, const Indices& columns)
      : matrix_indirect::element_part(whole, {rows, columns}) {}
  using matrix_indirect::element_part::operator=;
};
template <class M, class Array>
matrix_indirect<M, indirect_array<Array>> project(M& whole, const indirect_array<Array>& rows,
                                                  const indirect_array<Array>& columns) {
  return {whole, rows, columns};
}

/// The entries that a list names.
template <class V, class Indices = indirect_array<>>
struct vector_indirect : detail::element_part<V, detail::listed_places, 1> {
  vector_indirect(V& whole, const Indices& entries)
      : vector_indirect::element_part(whole, {entries, Indices(1)}) {}
  using vector_indirect::element_part::operator=;
};
template <class V, class Array>
vector_indirect<V, indirect_array<Array>> project(V& whole, const indirect_array<Array>& entries) {
  return {whole, entries};
}

} // namespace TILIA_UBLAS

namespace std {

/// Exchanges the entries. The general std::swap would copy one proxy's over the other's.
template <template <class...> class Proxy, class... P,
          tilia::ublas::detail::if_proxy<Proxy<P...>> = 0>
void swap(Proxy<P...>& a, Proxy<P...>& b) {
  a.swap(b);
}
template <class M, class Map, int Rank>
void swap(tilia::ublas::detail::element_part<M, Map, Rank>& a,
          tilia::ublas::detail::element_part<M, Map, Rank>& b) {
  a.swap(b);
}

} // namespace std
