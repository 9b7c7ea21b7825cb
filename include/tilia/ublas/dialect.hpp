// The members that uBLAS's containers and proxies have, and Tilia's own do not.
#pragma once

#include <tilia/ublas/arrays.hpp>
#include <tilia/ublas/iterator.hpp>

#include <type_traits>

namespace TILIA_UBLAS {

template <class T, class Layout = row_major, class Array = unbounded_array<T>> class matrix;
template <class T, class Array = unbounded_array<T>> class vector;

namespace detail {

/// uBLAS's other spellings of assignment, and the types that generic code asks for.
template <class E, class T> class common_members : public ublas_object {
public:
  using pointer = T*;
  using const_pointer = const T*;
  using vector_temporary_type = vector<T>;
  using matrix_temporary_type = matrix<T>;

  template <class Source> E& assign(const Source& source) { return self() = source; }
  template <class Source> E& assign_temporary(const Source& source) { return self() = source; }
  template <class Source> E& plus_assign(const Source& source) { return self() += source; }
  template <class Source> E& minus_assign(const Source& source) { return self() -= source; }
  bool empty() const {
    const extent size = static_cast<const E&>(*this).shape();
    return size.rows == 0 || size.columns == 0;
  }
  template <class Archive> void serialize(Archive& /*archive*/, unsigned /*version*/) {
    static_assert(sizeof(Archive) == 0, "tilia: uBLAS's serialization is left out");
  }

private:
  E& self() { return static_cast<E&>(*this); }
};

} // namespace detail

/// Its base leads argument lookup from any formula to `std`.
struct ublas_dialect : detail::allocator<char> {
  static constexpr bool has_references = true;
  template <class T, int Rank>
  using container = std::conditional_t<Rank == 2, matrix<T>, vector<T>>;
  template <class T> using reduction = T;

  template <class E, class Element>
  class members : public detail::common_members<E, std::remove_const_t<Element>>,
                  public detail::iteration<E>,
                  public detail::iterator_names<detail::entry_iterator<Element>,
                                                detail::entry_iterator<const Element>> {
  public:
    using storage_category = dense_proxy_tag;
    using reference = Element&;
    using const_reference = const Element&;

    auto begin1() { return start<Element>(true); }
    auto begin2() { return start<Element>(false); }
    auto begin1() const { return start<const Element>(true); }
    auto begin2() const { return start<const Element>(false); }
    auto end1() { return begin1() + entries().size.rows; }
    auto end2() { return begin2() + entries().size.columns; }
    auto end1() const { return begin1() + entries().size.rows; }
    auto end2() const { return begin2() + entries().size.columns; }

  private:
    decltype(auto) entries() const { return static_cast<const E&>(*this).resolve(); }
    template <class T> detail::entry_iterator<T> start(bool is_down) const {
      const detail::view& v = entries();
      return {reinterpret_cast<T*>(v.memory->expose()) + v.offset,
              v.size,
              {v.row_stride, v.column_stride},
              {{}, is_down}};
    }
  };
};

namespace detail {

template <class T, int Rank> using dense_t = ublas_dialect::container<T, Rank>;

/// A container of zeros.
template <class Container> Container of_size(extent size) {
  if constexpr (Container::rank == 2)
    return Container(static_cast<std::size_t>(size.rows), static_cast<std::size_t>(size.columns));
  else
    return Container(static_cast<std::size_t>(size.rows));
}

/// An element of a matrix, or of a vector as a column.
template <class M> decltype(auto) element(M& m, extent place) {
  if constexpr (rank_of<M> == 2)
    return m(static_cast<std::size_t>(place.rows), static_cast<std::size_t>(place.columns));
  else
    return m(static_cast<std::size_t>(place.rows));
}

template <class Visit> void for_each_place(extent size, Visit visit) {
  for (index i = 0; i < size.rows; ++i)
    for (index j = 0; j < size.columns; ++j)
      visit(extent{i, j});
}

} // namespace detail

} // namespace TILIA_UBLAS
