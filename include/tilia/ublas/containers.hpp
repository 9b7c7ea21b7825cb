// uBLAS's dense containers and proxies. Their storage is exposed, so elements are real references.
#pragma once

#include <tilia/matrix.hpp>
#include <tilia/ublas/iterator.hpp>
#include <tilia/views.hpp>

#include <algorithm>
#include <cstddef>
#include <iterator>

namespace tilia::ublas {

/// These only name a container's type: all of them keep their entries on the heap.
template <class T> struct unbounded_array;
template <class T, std::size_t Room> struct bounded_array;

template <class T, class Layout = row_major, class Array = unbounded_array<T>> class matrix;
template <class T, class Array = unbounded_array<T>> class vector;

struct ublas_dialect {
  static constexpr bool has_references = true;
  template <class T, int Rank>
  using container = std::conditional_t<Rank == 2, matrix<T>, vector<T>>;
  template <class T> using reduction = T;

  template <class E> class members {
  public:
    template <class Source> E& assign(const Source& source) { return self() = source; }
    template <class Source> E& plus_assign(const Source& source) { return self() += source; }
    template <class Source> E& minus_assign(const Source& source) { return self() -= source; }
    bool empty() const { return self().size1() == 0 || self().size2() == 0; }

    auto begin1() { return start<typename E::element>(true); }
    auto begin2() { return start<typename E::element>(false); }
    auto begin1() const { return start<const typename E::element>(true); }
    auto begin2() const { return start<const typename E::element>(false); }
    auto end1() { return begin1() + self().shape().rows; }
    auto end2() { return begin2() + self().shape().columns; }
    auto end1() const { return begin1() + self().shape().rows; }
    auto end2() const { return begin2() + self().shape().columns; }

    auto begin() { return begin1(); }
    auto end() { return end1(); }
    auto begin() const { return begin1(); }
    auto end() const { return end1(); }
    auto cbegin() const { return begin1(); }
    auto cend() const { return end1(); }
    auto rbegin() { return std::make_reverse_iterator(end()); }
    auto rend() { return std::make_reverse_iterator(begin()); }
    auto rbegin() const { return std::make_reverse_iterator(end()); }
    auto rend() const { return std::make_reverse_iterator(begin()); }

  private:
    E& self() { return static_cast<E&>(*this); }
    const E& self() const { return static_cast<const E&>(*this); }
    template <class T> entry_iterator<T> start(bool down) const {
      return {self().resolve(), {}, down};
    }
  };
};

/// What `data()` gives: all the entries of a container, in the order of its layout.
template <class T> class entry_array {
public:
  explicit entry_array(const detail::handle& owner) : owner_(&owner) {}
  entry_array(const entry_array&) = delete;
  entry_array& operator=(const entry_array& other) {
    detail::check_same_length(size(), other.size());
    if (this != &other)
      std::copy(other.begin(), other.end(), begin());
    return *this;
  }
  ~entry_array() = default;

  std::size_t size() const { return owner_->memory->bytes() / sizeof(T); }
  T* begin() const { return reinterpret_cast<T*>(owner_->memory->exposed_bytes()); }
  T* end() const { return begin() + size(); }
  T& operator[](std::size_t i) const { return begin()[i]; }

private:
  const detail::handle* owner_;
};

/// What `matrix` and `vector` share.
template <class E, class T, int Rank>
class dense_container : public detail::container<E, T, Rank, ublas_dialect> {
  using base = detail::container<E, T, Rank, ublas_dialect>;

public:
  using reference = T&;
  using const_reference = const T&;
  using array_type = entry_array<T>;
  using iterator = entry_iterator<T>;
  using iterator1 = iterator;
  using iterator2 = iterator;
  using const_iterator = entry_iterator<const T>;
  using const_iterator1 = const_iterator;
  using const_iterator2 = const_iterator;

  using reverse_iterator = std::reverse_iterator<iterator>;
  using const_reverse_iterator = std::reverse_iterator<const_iterator>;

  E& assign_temporary(E& other) {
    this->swap(other);
    return (*this)();
  }

  const array_type& data() const { return data_; }
  array_type& data() { return data_; }

protected:
  dense_container(std::size_t rows, std::size_t columns, detail::layout order)
      : base(rows, columns, order, {}, detail::storage_policy::exposed) {}
  dense_container(const dense_container& other) : base(other) {}
  dense_container(dense_container&& other) noexcept : base(std::move(other)) {}
  dense_container& operator=(
      const dense_container& other) { // NOLINT(bugprone-unhandled-self-assignment): the base does
    base::operator=(other);
    return *this;
  }
  dense_container&
  operator=(dense_container&& other) { // NOLINT(performance-noexcept-move-constructor): it may copy
    base::operator=(std::move(other));
    return *this;
  }
  ~dense_container() = default;

private:
  array_type data_{this->owner()};
};

/// A matrix whose elements are real references.
template <class T, class Layout, class Array>
class matrix : public dense_container<matrix<T, Layout, Array>, T, 2> {
public:
  matrix() : matrix(0, 0) {}
  matrix(std::size_t rows, std::size_t columns)
      : dense_container<matrix, T, 2>(rows, columns, Layout::order) {}
  matrix(std::size_t rows, std::size_t columns, const T& value) : matrix(rows, columns) {
    std::fill(this->data().begin(), this->data().end(), value);
  }
  template <class E> matrix(const matrix_expression<E>& source) : matrix() { *this = source; }

  template <class E> matrix& operator=(const matrix_expression<E>& source) {
    this->take(source());
    return *this;
  }
  void resize(std::size_t rows, std::size_t columns, bool preserve = true) {
    if (rows != this->size1() || columns != this->size2())
      this->reshape(rows, columns, preserve);
  }
  template <class Value, std::enable_if_t<std::is_floating_point_v<Value>, int> = 0>
  void resize(std::size_t, std::size_t, Value) = delete; // it takes no value for new entries
  T& insert_element(std::size_t i, std::size_t j, const T& value) { return (*this)(i, j) = value; }
  void erase_element(std::size_t i, std::size_t j) { (*this)(i, j) = T(); }
};

/// A vector whose elements are real references.
template <class T, class Array> class vector : public dense_container<vector<T, Array>, T, 1> {
public:
  vector() : vector(0) {}
  explicit vector(std::size_t size)
      : dense_container<vector, T, 1>(size, 1, detail::layout::column_major) {}
  vector(std::size_t size, const T& value) : vector(size) {
    std::fill(this->data().begin(), this->data().end(), value);
  }
  template <class E> vector(const vector_expression<E>& source) : vector() { *this = source; }

  template <class E> vector& operator=(const vector_expression<E>& source) {
    this->take(source());
    return *this;
  }
  void resize(std::size_t size, bool preserve = true) {
    if (size != this->size())
      this->reshape(size, 1, preserve);
  }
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

/// The same, but `data()` is a pointer.
template <class Bounded> struct with_pointer : Bounded {
  using Bounded::Bounded;
  using Bounded::operator=;
  auto* data() { return Bounded::data().begin(); }
  const auto* data() const { return Bounded::data().begin(); }
};
template <class T, std::size_t Rows, std::size_t Columns>
using c_matrix = with_pointer<bounded_matrix<T, Rows, Columns>>;
template <class T, std::size_t Size> using c_vector = with_pointer<bounded_vector<T, Size>>;

/// A view under the name of its type. `row(A, i)` and the like convert to these.
template <class M, class Slicer, int Rank>
struct named_view : detail::stored_part<detail::captured_t<M>, Slicer, Rank> {
  using base = detail::stored_part<detail::captured_t<M>, Slicer, Rank>;
  using iterator = entry_iterator<typename base::element>;
  using const_iterator = entry_iterator<const typename base::element>;

  using iterator1 = iterator;
  using iterator2 = iterator;
  using const_iterator1 = const_iterator;
  using const_iterator2 = const_iterator;

  /// From the same view, which need not be const where this is.
  template <class Whole>
  named_view(const detail::stored_part<Whole, Slicer, Rank>& view)
      : base(view.operand(), view.slicer()) {}
  named_view(M& source, std::size_t i) : base(source.capture(), Slicer{i}) {}
  named_view(M& source, const slice& rows, const slice& columns = range(0, 1))
      : base(source.capture(), Slicer{rows, columns}) {}
  using base::operator=;
};
template <class M> using matrix_row = named_view<M, detail::one_row, 1>;
template <class M> using matrix_column = named_view<M, detail::one_column, 1>;
template <class M> using matrix_range = named_view<M, detail::slices, 2>;
template <class M> using matrix_slice = matrix_range<M>;
template <class V> using vector_range = named_view<V, detail::slices, 1>;
template <class V> using vector_slice = vector_range<V>;

} // namespace tilia::ublas

namespace std {

/// Exchanges the entries, as for any view.
template <class M, class Slicer, int Rank>
void swap(tilia::ublas::named_view<M, Slicer, Rank>& a,
          tilia::ublas::named_view<M, Slicer, Rank>& b) {
  a.swap(b);
}

} // namespace std
