// uBLAS's dense containers. Elements are real references, and taking one exposes the storage.
#pragma once

#include <tilia/detail/spares.hpp>
#include <tilia/ublas/dialect.hpp>
#include <tilia/ublas/generated.hpp>

#include <algorithm>
#include <cstddef>
#include <utility>

namespace TILIA_UBLAS {
namespace detail {

/// What `data()` gives: all the entries of a container, in the order of its layout.
template <class T> class entry_array {
public:
  using value_type = T;
  using size_type = std::size_t;
  using iterator = T*;
  using const_iterator = const T*;

  explicit entry_array(const handle& owner) : owner_(&owner) {}
  entry_array(const entry_array&) = delete;
  entry_array& operator=(const entry_array& other) { // NOLINT(bugprone-unhandled-self-assignment)
    take(other);
    return *this;
  }
  ~entry_array() = default;

  template <class Array> entry_array& operator=(const Array& other) {
    take(other);
    return *this;
  }
  template <class Array, class = decltype(std::declval<Array&>().reserve(0))>
  operator Array() const {
    return Array(begin(), end());
  }

  std::size_t size() const { return owner_->memory->bytes() / sizeof(T); }
  T* begin() const { return reinterpret_cast<T*>(owner_->memory->expose()); }
  T* end() const { return begin() + size(); }
  T* data() const { return begin(); }
  T& operator[](std::size_t i) const { return begin()[i]; }

private:
  template <class Array> void take(const Array& other) {
    check_same_length(size(), other.size());
    if (size() != 0 && static_cast<const void*>(&other[0]) != begin())
      std::copy(other.begin(), other.end(), begin());
  }

  const handle* owner_;
};

/// What `matrix` and `vector` share. It keeps its own note of where its entries are, which saves an
/// element loop most of its loads.
template <class E, class T, int Rank, class Layout>
class dense_container : public container<E, T, Rank, ublas_dialect> {
  using base = container<E, T, Rank, ublas_dialect>;

public:
  using array_type = entry_array<T>;
  using orientation_category = orientation_t<Layout>;
  using storage_category = dense_tag;

  using base::operator();
  T& operator()(std::size_t i, std::size_t j) { return at<2>(i, j); }
  const T& operator()(std::size_t i, std::size_t j) const { return at<2>(i, j); }
  T& operator()(std::size_t i) { return at<1>(i, 0); }
  const T& operator()(std::size_t i) const { return at<1>(i, 0); }
  T& operator[](std::size_t i) { return at<1>(i, 0); }
  const T& operator[](std::size_t i) const { return at<1>(i, 0); }

  std::size_t size1() const { return rows_; }
  std::size_t size2() const { return columns_; }
  std::size_t size() const {
    static_assert(Rank == 1, "tilia: a matrix has size1() and size2()");
    return rows_;
  }

  void swap(dense_container& other) noexcept {
    this->exchange(other);
    take_note();
    other.take_note();
  }
  E& assign_temporary(E& other) {
    swap(other);
    return (*this)();
  }

  const array_type& data() const { return data_; }
  array_type& data() { return data_; }

protected:
  dense_container(std::size_t rows, std::size_t columns,
                  core::old_values zeros = core::old_values::keep)
      : base(core::exposed_matrix(type_of<T>(), rows, columns, Layout::order, zeros)) {
    take_note();
  }
  /// The value of an expression. A tiny one's size is known at once, which saves an allocation.
  template <class Source>
  dense_container(const Source& source, extent known)
      : dense_container(static_cast<std::size_t>(known.rows),
                        Rank == 1 ? 1 : static_cast<std::size_t>(known.columns),
                        core::old_values::discard) {
    take(source);
  }
  dense_container(const dense_container& other) : dense_container(other(), other.shape()) {}
  dense_container(dense_container&& other) noexcept : dense_container(0, Rank == 1 ? 1 : 0) {
    swap(other);
  }
  dense_container& operator=(const dense_container& other) {
    if (this != &other)
      take(other());
    return *this;
  }
  // NOLINTNEXTLINE(performance-noexcept-move-constructor): it may copy
  dense_container& operator=(dense_container&& other) {
    if (this->shape() == other.shape())
      return *this = other;
    dense_container taken(std::move(other));
    swap(taken);
    return *this;
  }
  ~dense_container() { core::keep_as_spare(this->last_use()); }

  template <class Source> void take(const Source& source) {
    check_assignment<T, Rank, Source>();
    if (assigned_inline((*this)(), source))
      return;
    base::take(source);
    take_note();
  }

  void resize_to(std::size_t rows, std::size_t columns, bool preserve) {
    if (rows != rows_ || columns != columns_)
      this->reshape(rows, columns, preserve);
    take_note();
  }

private:
  /// Follows all that may give it other storage. What fails has given it none.
  void take_note() noexcept {
    const view& all = this->resolve();
    entries_ = reinterpret_cast<T*>(all.memory->exposed_bytes());
    rows_ = static_cast<std::size_t>(all.size.rows);
    columns_ = static_cast<std::size_t>(all.size.columns);
    exposed_rows_ = all.memory->exposed() ? rows_ : 0;
  }

  // Threads that race to expose a matrix all store the same number.
  template <int Indices>
#ifdef __SANITIZE_THREAD__
  [[gnu::no_sanitize_thread]]
#endif
  T& at(std::size_t i, std::size_t j) const {
    static_assert(Indices == Rank, "tilia: a matrix takes two indices, and a vector takes one");
    T* const entries = entries_;
    const std::size_t columns = Rank == 1 ? 1 : columns_;
    const std::size_t place = Layout::mem_index(i, j, rows_, columns);
    if (j >= columns)
      refuse(i, j);
    if (__builtin_expect(i >= exposed_rows_, false)) {
      if (i >= rows_ || !could_expose(this->resolve().memory))
        refuse(i, j);
      exposed_rows_ = rows_;
    }
    return entries[place];
  }

  [[noreturn, gnu::cold, gnu::noinline]] void refuse(std::size_t i, std::size_t j) const {
    checked_position(i, j, this->shape());
    this->resolve().memory->expose();
    throw tilia::device_error("the entries of a matrix could not be fetched from their device");
  }

  T* entries_;
  std::size_t rows_;
  std::size_t columns_;
  mutable std::size_t exposed_rows_; ///< 0 until the storage is exposed
  array_type data_{this->owner()};
};

template <class Array> using if_array = decltype(std::declval<const Array&>().begin(), 0);

} // namespace detail

/// A matrix whose elements are real references.
template <class T, class Layout, class Array>
class matrix : public detail::dense_container<matrix<T, Layout, Array>, T, 2, Layout> {
  using base = detail::dense_container<matrix, T, 2, Layout>;

public:
  matrix() : matrix(0, 0) {}
  matrix(std::size_t rows, std::size_t columns) : base(rows, columns) {}
  matrix(std::size_t rows, std::size_t columns, const T& value) : matrix(rows, columns) {
    *this = scalar_matrix<T>(rows, columns, value);
  }
  template <class Entries, detail::if_array<Entries> = 0>
  matrix(std::size_t rows, std::size_t columns, const Entries& entries) : matrix(rows, columns) {
    this->data() = entries;
  }
  template <class E>
  matrix(const matrix_expression<E>& source) : base(source(), detail::tiny_size<T>(source())) {}

  template <class E> matrix& operator=(const matrix_expression<E>& source) {
    this->take(source());
    return *this;
  }
  void resize(std::size_t rows, std::size_t columns, bool preserve = true) {
    this->resize_to(rows, columns, preserve);
  }
  template <class Value, std::enable_if_t<std::is_floating_point_v<Value>, int> = 0>
  void resize(std::size_t, std::size_t, Value) = delete; // it takes no value for new entries
  T& at_element(std::size_t i, std::size_t j) { return (*this)(i, j); }
  T& insert_element(std::size_t i, std::size_t j, const T& value) { return (*this)(i, j) = value; }
  void erase_element(std::size_t i, std::size_t j) { (*this)(i, j) = T(); }
};

/// A vector whose elements are real references.
template <class T, class Array>
class vector : public detail::dense_container<vector<T, Array>, T, 1, column_major> {
  using base = detail::dense_container<vector, T, 1, column_major>;

public:
  vector() : vector(0) {}
  explicit vector(std::size_t size) : base(size, 1) {}
  vector(std::size_t size, const T& value) : vector(size) { *this = scalar_vector<T>(size, value); }
  template <class Entries, detail::if_array<Entries> = 0>
  vector(std::size_t size, const Entries& entries) : vector(size) {
    this->data() = entries;
  }
  template <class Entries, std::enable_if_t<std::is_same_v<Entries, Array>, int> = 0>
  vector(const Entries& entries) : vector(entries.size(), entries) {}
  template <class E>
  vector(const vector_expression<E>& source) : base(source(), detail::tiny_size<T>(source())) {}

  template <class E> vector& operator=(const vector_expression<E>& source) {
    this->take(source());
    return *this;
  }
  void resize(std::size_t size, bool preserve = true) { this->resize_to(size, 1, preserve); }
  template <class Value, std::enable_if_t<std::is_floating_point_v<Value>, int> = 0>
  void resize(std::size_t, Value) = delete; // it takes no value for new entries
  T& insert_element(std::size_t i, const T& value) { return (*this)(i) = value; }
  void erase_element(std::size_t i) { (*this)(i) = T(); }
};

/// The bounded types begin at their full size, and may grow beyond it. They are copied, never
/// moved.
template <class T, std::size_t Rows, std::size_t Columns, class Layout = row_major>
struct bounded_matrix : matrix<T, Layout> {
  static constexpr std::size_t max_size1 = Rows;
  static constexpr std::size_t max_size2 = Columns;
  using matrix<T, Layout>::matrix;
  using matrix<T, Layout>::operator=;
  bounded_matrix() : matrix<T, Layout>(Rows, Columns) {}
  bounded_matrix(const bounded_matrix&) = default;
  bounded_matrix& operator=(const bounded_matrix&) = default;
  ~bounded_matrix() = default;
  void swap(bounded_matrix& other) { std::swap(*this, other); }
  bounded_matrix(const matrix<T, Layout>& source) : matrix<T, Layout>(source) {}
};

/// A vector that starts at the given size.
template <class T, std::size_t Size> struct bounded_vector : vector<T> {
  static constexpr std::size_t max_size = Size;
  using vector<T>::vector;
  using vector<T>::operator=;
  bounded_vector() : vector<T>(Size) {}
  bounded_vector(const bounded_vector&) = default;
  bounded_vector& operator=(const bounded_vector&) = default;
  ~bounded_vector() = default;
  void swap(bounded_vector& other) { std::swap(*this, other); }
  bounded_vector(const vector<T>& source) : vector<T>(source) {}
};

namespace detail {

/// The same, but `data()` is a pointer.
template <class Bounded> struct with_pointer : Bounded {
  using Bounded::Bounded;
  using Bounded::operator=;
  auto* data() { return Bounded::data().begin(); }
  const auto* data() const { return Bounded::data().begin(); }
};

/// A dense copy, as an operand, of the entries that `fill(copy)` writes.
template <class T, int Rank, class Fill> auto gathered(extent size, Fill fill) {
  auto copy = of_size<dense_t<T, Rank>>(size);
  fill(copy);
  return std::as_const(copy).capture();
}

} // namespace detail

template <class T, std::size_t Rows, std::size_t Columns>
struct c_matrix : detail::with_pointer<bounded_matrix<T, Rows, Columns>> {
  using detail::with_pointer<bounded_matrix<T, Rows, Columns>>::with_pointer;
  using detail::with_pointer<bounded_matrix<T, Rows, Columns>>::operator=;
};
template <class T, std::size_t Size>
struct c_vector : detail::with_pointer<bounded_vector<T, Size>> {
  using detail::with_pointer<bounded_vector<T, Size>>::with_pointer;
  using detail::with_pointer<bounded_vector<T, Size>>::operator=;
};

} // namespace TILIA_UBLAS
