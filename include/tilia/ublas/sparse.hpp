// uBLAS's sparse containers. They are filled on the host, as in uBLAS.
#pragma once

#include <tilia/ublas/sparse_object.hpp>

#include <algorithm>
#include <cstddef>
#include <istream>

namespace TILIA_UBLAS {
namespace detail {

/// The members that a sparse matrix and a sparse vector have alike.
template <class Store, bool ByRows, int Rank>
class sparse_container
    : public sparse_object<sparse_entries<Store, ByRows>, Rank, sparse_role::container> {
  using base = sparse_object<sparse_entries<Store, ByRows>, Rank, sparse_role::container>;
  using T = typename Store::value_type;

public:
  template <class E>
  sparse_container(const tilia::expression<E, Rank>& source, std::size_t room = 0)
      : sparse_container(0, Rank == 1 ? 1 : 0, room) {
    *this = source;
  }
  using base::operator=;

  /// The stored entries, and those for which there is room.
  std::size_t nnz() const { return store().count(); }
  std::size_t nnz_capacity() const { return store().capacity(); }
  void reserve(std::size_t room, bool preserve = true) {
    if (!preserve)
      clear();
    store().reserve(room);
  }
  void clear() { this->entries().reset(this->shape()); }
  void pop_back() {
    if (nnz() == 0)
      throw_empty("pop_back", this->shape());
    for (auto outer = ByRows ? this->rbegin1() : this->rbegin2();; ++outer)
      if (auto last = std::prev(outer.base()).end(); last != std::prev(outer.base()).begin())
        return this->entries().erase((--last).place);
  }

  /// A pointer to an entry, or null if it is not stored.
  const T* find_element(std::size_t i, std::size_t j = 0) const {
    return this->entries().find(this->checked(i, j));
  }
  T* find_element(std::size_t i, std::size_t j = 0) {
    this->entries().kept.lend();
    return this->entries().find(this->checked(i, j));
  }
  void erase_element(std::size_t i, std::size_t j = 0) {
    this->entries().erase(this->checked(i, j));
  }

  friend std::istream& operator>>(std::istream& in, sparse_container& to) {
    if (dense_t<T, Rank> dense; in >> dense)
      to = dense;
    return in;
  }

protected:
  sparse_container(std::size_t rows, std::size_t columns, std::size_t room)
      : base(checked_sides(rows, columns)) {
    reserve(room);
  }

  Store& store() const { return this->entries().store; }
  /// The store, for a user who may write to its arrays.
  Store& lent() {
    this->entries().kept.lend();
    return store();
  }

  void resize_to(std::size_t rows, std::size_t columns, bool preserve) {
    const extent size = checked_sides(rows, columns);
    std::vector<std::pair<extent, T>> staying;
    if (preserve)
      this->visit_stored([&](extent place, const T& value) {
        if (place.rows < size.rows && place.columns < size.columns)
          staying.emplace_back(place, value);
      });
    this->refill(size, std::move(staying));
  }

  /// After the user has written so many entries.
  void take_filled(std::size_t count) {
    check_room({static_cast<index>(count), 1}, store().capacity());
    store().filled = count;
    this->entries().kept.outdate();
  }

private:
  static extent checked_sides(std::size_t rows, std::size_t columns) {
    return {checked_size(element_type::int8, rows, 1).rows,
            checked_size(element_type::int8, columns, 1).rows};
  }
};

template <class Store, class Layout>
class sparse_matrix_base : public sparse_container<Store, is_row_major<Layout>, 2> {
  using base = sparse_container<Store, is_row_major<Layout>, 2>;
  using T = typename Store::value_type;

public:
  sparse_matrix_base() : sparse_matrix_base(0, 0) {}
  sparse_matrix_base(std::size_t rows, std::size_t columns, std::size_t room = 0)
      : base(rows, columns, room) {}
  template <class E>
  sparse_matrix_base(const matrix_expression<E>& source, std::size_t room = 0)
      : base(source, room) {}
  using base::operator=;

  void resize(std::size_t rows, std::size_t columns, bool preserve = true) {
    this->resize_to(rows, columns, preserve);
  }
  T& insert_element(std::size_t i, std::size_t j, T value) { return (*this)(i, j).ref() = value; }
  void push_back(std::size_t i, std::size_t j, T value) { (*this)(i, j) = value; }

  /// An iterator down column j, or along row i. Unless `inner` is 0 it skips absent entries.
  auto find1(int inner, std::size_t i, std::size_t j) const {
    return find<true>(inner, i, j, true);
  }
  auto find2(int inner, std::size_t i, std::size_t j) const {
    return find<true>(inner, i, j, false);
  }
  auto find1(int inner, std::size_t i, std::size_t j) { return find<false>(inner, i, j, true); }
  auto find2(int inner, std::size_t i, std::size_t j) { return find<false>(inner, i, j, false); }

private:
  template <bool IsConst> auto find(int inner, std::size_t i, std::size_t j, bool is_down) const {
    const extent size = this->shape();
    return this->template iterator_at<IsConst>(
        checked_position(i, j, {size.rows + 1, size.columns + 1}), is_down, inner != 0);
  }
};

template <class Store> class sparse_vector_base : public sparse_container<Store, false, 1> {
  using base = sparse_container<Store, false, 1>;
  using T = typename Store::value_type;

public:
  sparse_vector_base() : sparse_vector_base(0) {}
  explicit sparse_vector_base(std::size_t size, std::size_t room = 0) : base(size, 1, room) {}
  template <class E>
  sparse_vector_base(const vector_expression<E>& source, std::size_t room = 0)
      : base(source, room) {}
  using base::operator=;

  void resize(std::size_t size, bool preserve = true) { this->resize_to(size, 1, preserve); }
  T& insert_element(std::size_t i, T value) { return (*this)(i).ref() = value; }
  void push_back(std::size_t i, T value) { (*this)(i) = value; }
};

/// Adds the arrays of offsets and of values.
template <class Container, std::size_t Base, class Indices, class Values>
struct with_arrays : Container {
  using index_array_type = Indices;
  using value_array_type = Values;
  using array_size_type = std::size_t;

  using Container::Container;
  using Container::operator=;

  static std::size_t index_base() { return Base; }
  std::size_t filled() const { return this->nnz(); }
  Values& value_data() { return this->lent().values; }
  const Values& value_data() const { return this->store().values; }
  Indices& index2_data() { return this->lent().offsets; }
  const Indices& index2_data() const { return this->store().offsets; }
  Indices& index_data() { return index2_data(); }
  const Indices& index_data() const { return index2_data(); }
};

template <class T, class Layout, std::size_t Base, class Indices, class Values>
using compressed_matrix_base =
    with_arrays<sparse_matrix_base<compressed_store<T, Base, Indices, Values>, Layout>, Base,
                Indices, Values>;

/// Adds what the two coordinate containers share.
template <class Container> struct with_triplets : Container {
  using Container::Container;
  using Container::operator=;

  /// Sorts the entries, and adds up those at one place. Whatever reads them does so too.
  void sort() const { this->store().sort(); }
  void set_filled(std::size_t count) {
    this->take_filled(count);
    this->store().sorted = 0;
  }

protected:
  template <class T> T& append(std::size_t i, std::size_t j, const T& value) {
    auto& store = this->store();
    store.append(this->entries().in_lines(this->checked(i, j)), value);
    this->entries().kept.outdate();
    return store.value(store.count() - 1);
  }
};

} // namespace detail

/// Compressed rows, or columns. Inserting anywhere but at the end moves all the later entries.
template <class T, class Layout = row_major, std::size_t Base = 0,
          class Indices = unbounded_array<std::size_t>, class Values = unbounded_array<T>>
class compressed_matrix : public detail::compressed_matrix_base<T, Layout, Base, Indices, Values> {
  using base = detail::compressed_matrix_base<T, Layout, Base, Indices, Values>;

public:
  using base::base;
  using base::operator=;

  /// The starts of the lines. Only `filled1()` are valid until `complete_index1_data()`.
  Indices& index1_data() { return this->lent().starts; }
  const Indices& index1_data() const { return this->store().starts; }
  void complete_index1_data() { this->store().complete_starts(index1_data().size()); }
  std::size_t filled1() const { return this->store().valid_starts; }
  std::size_t filled2() const { return this->nnz(); }
  void set_filled(std::size_t starts, std::size_t count) {
    detail::check_room({static_cast<detail::index>(starts), 1}, this->store().starts.size());
    this->take_filled(count);
    this->store().valid_starts = starts;
  }
};

/// Triplets, which may be appended in any order.
template <class T, class Layout = row_major, std::size_t Base = 0,
          class Indices = unbounded_array<std::size_t>, class Values = unbounded_array<T>>
class coordinate_matrix
    : public detail::with_triplets<detail::with_arrays<
          detail::sparse_matrix_base<detail::coordinate_store<T, Base, Indices, Values>, Layout>,
          Base, Indices, Values>> {
public:
  using coordinate_matrix::with_triplets::with_triplets;
  using coordinate_matrix::with_triplets::operator=;

  /// Adds to the entry.
  void append_element(std::size_t i, std::size_t j, T value) { this->append(i, j, value); }
  T& insert_element(std::size_t i, std::size_t j, T value) {
    this->lent();
    return this->append(i, j, value);
  }
  Indices& index1_data() { return this->lent().lines; }
  const Indices& index1_data() const { return this->store().lines; }
};

// NOLINTBEGIN(bugprone-macro-parentheses): it is a name
#define TILIA_MAPPED_MATRIX(name)                                                                  \
  template <class T, class Layout = row_major, class Map = map_std<std::size_t, T>>                \
  class name : public detail::sparse_matrix_base<detail::mapped_store<T>, Layout> {                \
  public:                                                                                          \
    using name::sparse_matrix_base::sparse_matrix_base;                                            \
    using name::sparse_matrix_base::operator=;                                                     \
  }
// NOLINTEND(bugprone-macro-parentheses)

/// Entries in a tree, which may be inserted in any order. References to them stay valid.
TILIA_MAPPED_MATRIX(mapped_matrix);
TILIA_MAPPED_MATRIX(mapped_vector_of_mapped_vector);
TILIA_MAPPED_MATRIX(generalized_vector_of_vector);

#undef TILIA_MAPPED_MATRIX

/// The vectors of the same three kinds.
template <class T, class Map = map_std<std::size_t, T>>
class mapped_vector : public detail::sparse_vector_base<detail::mapped_store<T>> {
public:
  using mapped_vector::sparse_vector_base::sparse_vector_base;
  using mapped_vector::sparse_vector_base::operator=;
};

template <class T, std::size_t Base = 0, class Indices = unbounded_array<std::size_t>,
          class Values = unbounded_array<T>>
class compressed_vector
    : public detail::with_arrays<
          detail::sparse_vector_base<detail::compressed_store<T, Base, Indices, Values>>, Base,
          Indices, Values> {
public:
  using compressed_vector::with_arrays::with_arrays;
  using compressed_vector::with_arrays::operator=;

  void set_filled(std::size_t count) {
    this->take_filled(count);
    this->store().valid_starts = 1;
  }
};

template <class T, std::size_t Base = 0, class Indices = unbounded_array<std::size_t>,
          class Values = unbounded_array<T>>
class coordinate_vector
    : public detail::with_triplets<detail::with_arrays<
          detail::sparse_vector_base<detail::coordinate_store<T, Base, Indices, Values>>, Base,
          Indices, Values>> {
public:
  using coordinate_vector::with_triplets::with_triplets;
  using coordinate_vector::with_triplets::operator=;

  void append_element(std::size_t i, T value) { this->append(i, 0, value); }
  T& insert_element(std::size_t i, T value) {
    this->lent();
    return this->append(i, 0, value);
  }
};

} // namespace TILIA_UBLAS
