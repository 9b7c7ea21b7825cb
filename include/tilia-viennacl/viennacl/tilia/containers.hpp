// ViennaCL's dense containers. A range or a slice is a container too, over another's storage, so
// that a parameter of type `vector_base` or `matrix_base` takes either.
#pragma once

#include <viennacl/tilia/memory.hpp>

#include <algorithm>
#include <cstddef>
#include <vector>

namespace viennacl {

// NOLINTBEGIN(misc-unused-using-decls)
using tilia::column;
using tilia::column_major;
using tilia::diag;
using tilia::range;
using tilia::row;
using tilia::row_major;
using tilia::scalar;
using tilia::slice;
using tilia::trans;
// NOLINTEND(misc-unused-using-decls)

/// An operand without storage, whose constructor also takes a context.
template <class Operand> struct initializer : Operand {
  using Operand::Operand;
  template <class A> initializer(A a, const context& /*where*/) : Operand(a) {}
  template <class A, class B> initializer(A a, B b, const context& /*where*/) : Operand(a, b) {}
  template <class A, class B, class C>
  initializer(A a, B b, C c, const context& /*where*/) : Operand(a, b, c) {}
};
template <class T> using zero_vector = initializer<tilia::zero_vector<T>>;
template <class T> using scalar_vector = initializer<tilia::scalar_vector<T>>;
template <class T> using unit_vector = initializer<tilia::unit_vector<T>>;
template <class T> using zero_matrix = initializer<tilia::zero_matrix<T>>;
template <class T> using scalar_matrix = initializer<tilia::scalar_matrix<T>>;
template <class T> using identity_matrix = initializer<tilia::identity_matrix<T>>;

template <class T, int Rank> class dense_base;
template <class T> using vector_base = dense_base<T, 1>;
template <class T> using matrix_base = dense_base<T, 2>;

/// What `x[i]` and `A(i, j)` give.
template <class T> using entry_proxy = tilia::element_reference<T>;

/// An entry of something const is a plain number, which converts to this.
template <class T> class const_entry_proxy {
public:
  const_entry_proxy(T value) : value_(value) {}
  operator T() const { return value_; }

private:
  T value_;
};

/// A place in a vector.
template <class Vector>
struct vector_iterator : tilia::detail::random_access<vector_iterator<Vector>> {
  using value_type = typename Vector::value_type;
  using difference_type = std::ptrdiff_t;
  using pointer = void;
  using reference =
      std::conditional_t<std::is_const_v<Vector>, value_type, entry_proxy<value_type>>;

  vector_iterator() = default;
  vector_iterator(Vector* entries, std::ptrdiff_t first) : owner(entries), place(first) {}
  template <class Same = Vector, std::enable_if_t<!std::is_const_v<Same>, int> = 0>
  operator vector_iterator<const Same>() const {
    return {owner, place};
  }

  reference operator*() const { return (*owner)(static_cast<vcl_size_t>(place)); }
  vector_iterator& operator+=(std::ptrdiff_t steps) {
    place += steps;
    return *this;
  }
  friend std::ptrdiff_t operator-(const vector_iterator& a, const vector_iterator& b) {
    return a.place - b.place;
  }
  auto up_to(const vector_iterator& end) const {
    return subrange(*owner, static_cast<vcl_size_t>(place), static_cast<vcl_size_t>(end.place));
  }

  Vector* owner = nullptr;
  std::ptrdiff_t place = 0;
};

/// What vectors, matrices and their ranges share.
template <class T, int Rank>
class dense_base : public tilia::detail::container<dense_base<T, Rank>, T, Rank> {
  using base = tilia::detail::container<dense_base, T, Rank>;
  using layout = tilia::detail::layout;

public:
  using cpu_value_type = T;
  using iterator = vector_iterator<dense_base>;
  using const_iterator = vector_iterator<const dense_base>;

  dense_base(vcl_size_t rows, vcl_size_t columns, layout order, const context& where)
      : base(rows, columns, order, where.home(), tilia::detail::storage_policy::stable), pitch_(0) {
  }
  explicit dense_base(vcl_size_t size, const context& where = context())
      : dense_base(size, 1, layout::column_major, where) {}
  dense_base(vcl_size_t rows, vcl_size_t columns, bool by_rows, const context& where = context())
      : dense_base(rows, columns, by_rows ? layout::row_major : layout::column_major, where) {}
  dense_base() : dense_base(0, Rank == 1 ? 1 : 0, Rank == 2) {}
  template <class E> dense_base(const tilia::expression<E, Rank>& source) : dense_base() {
    *this = source;
  }

  /// A vector over the user's memory, or over that of another object.
  dense_base(T* memory, memory_types /*domain*/, vcl_size_t size, vcl_size_t start = 0,
             vcl_ptrdiff_t stride = 1)
      : dense_base(tilia::detail::expose({memory + start, type(), size, 1, stride, 1}), size) {}
  dense_base(cl_mem memory, vcl_size_t size, vcl_size_t start = 0, vcl_ptrdiff_t stride = 1,
             const context& where = context())
      : dense_base(tilia::detail::adopt_buffer(memory, where.device(),
                                               {nullptr, type(), size, 1, stride, 1}, start),
                   size) {}
  dense_base(const backend::mem_handle& memory, vcl_size_t size, vcl_size_t start,
             vcl_size_t stride)
      : dense_base(memory, size, start, stride, memory.raw_size() / sizeof(T), 1, 0, 1, 1, false) {}

  /// The same for a matrix. Each side has a size, a start, a stride and an internal size.
  dense_base(const backend::mem_handle& memory, vcl_size_t rows, vcl_size_t start1,
             vcl_size_t stride1, vcl_size_t internal_rows, vcl_size_t columns, vcl_size_t start2,
             vcl_size_t stride2, vcl_size_t internal_columns, bool by_rows)
      : dense_base(dense_base(memory.entries<T>(internal_rows, internal_columns, by_rows),
                              by_rows ? internal_columns : internal_rows),
                   slice(start1, static_cast<vcl_ptrdiff_t>(stride1), rows),
                   slice(start2, static_cast<vcl_ptrdiff_t>(stride2), columns)) {}
  dense_base(T* memory, memory_types /*domain*/, vcl_size_t rows, vcl_size_t start1,
             vcl_size_t stride1, vcl_size_t internal_rows, vcl_size_t columns, vcl_size_t start2,
             vcl_size_t stride2, vcl_size_t internal_columns, bool by_rows)
      : dense_base(backend::mem_handle(
                       tilia::detail::expose({memory, type(), internal_rows, internal_columns,
                                              static_cast<vcl_ptrdiff_t>(internal_columns), 1})),
                   rows, start1, stride1, internal_rows, columns, start2, stride2, internal_columns,
                   by_rows) {}
  dense_base(cl_mem memory, const context& where, vcl_size_t rows, vcl_size_t start1,
             vcl_size_t stride1, vcl_size_t internal_rows, vcl_size_t columns, vcl_size_t start2,
             vcl_size_t stride2, vcl_size_t internal_columns, bool by_rows)
      : dense_base(dense_base(memory, 0, 0, 1, where).handle(), rows, start1, stride1,
                   internal_rows, columns, start2, stride2, internal_columns, by_rows) {}

  dense_base(const dense_base&) = default;
  // NOLINTBEGIN(performance-noexcept-move-constructor): another's storage is copied, by a device
  dense_base(dense_base&& other) : base(other.owner().order, other), pitch_(0) {
    base::operator=(std::move(other));
  }
  dense_base& operator=(dense_base&&) = default;
  // NOLINTEND(performance-noexcept-move-constructor)
  dense_base& operator=(const dense_base&) = default;
  ~dense_base() = default;

  template <class E> dense_base& operator=(const tilia::expression<E, Rank>& source) {
    this->take(source());
    return *this;
  }

  /// Exchanges entries and not storage, so that ranges see it.
  void swap(dense_base& other) { this->swap_by_copying(other); }
  void fast_swap(dense_base& other) { base::swap(other); }

  iterator begin() { return {this, 0}; }
  iterator end() { return {this, this->shape().rows}; }
  const_iterator begin() const { return {this, 0}; }
  const_iterator end() const { return {this, this->shape().rows}; }
  bool empty() const { return this->size1() == 0; }

  backend::mem_handle handle() const { return backend::mem_handle(this->owner()); }
  memory_types memory_domain() const { return handle().get_active_handle_id(); }
  void switch_memory_context(const context& /*where*/) {}

  // Entry (i, j) is at (start1 + i·stride1, start2 + j·stride2) of a matrix of the internal sizes.
  bool row_major() const { return this->owner().order == layout::row_major; }
  vcl_size_t internal_size() const { return this->owner().memory->bytes() / sizeof(T); }
  vcl_size_t internal_size1() const { return row_major() ? lines() : pitch(); }
  vcl_size_t internal_size2() const { return row_major() ? pitch() : lines(); }
  vcl_size_t start() const { return static_cast<vcl_size_t>(this->resolve().offset); }
  vcl_size_t stride() const { return static_cast<vcl_size_t>(this->resolve().row_stride); }
  vcl_size_t start1() const {
    return row_major() ? in_lines(start()) : start() - in_lines(start()) * pitch();
  }
  vcl_size_t start2() const {
    return row_major() ? start() - in_lines(start()) * pitch() : in_lines(start());
  }
  vcl_size_t stride1() const { return row_major() ? in_lines(stride()) : stride(); }
  vcl_size_t stride2() const {
    const auto step = static_cast<vcl_size_t>(this->resolve().column_stride);
    return row_major() ? step : in_lines(step);
  }

protected:
  /// Over storage that is another's, with `pitch` entries to a line.
  dense_base(tilia::detail::handle shared, vcl_size_t pitch)
      : base(std::move(shared)), pitch_(pitch) {}

  /// A part of `whole`.
  dense_base(const dense_base& whole, const slice& rows, const slice& columns)
      : dense_base({whole.owner().memory,
                    sliced(whole.resolve(), tilia::detail::slices{rows, columns}(whole.shape())),
                    whole.owner().order, whole.home(), tilia::detail::storage_policy::fixed},
                   whole.pitch()) {}

private:
  static tilia::detail::element_type type() { return tilia::detail::type_of<T>(); }
  vcl_size_t pitch() const {
    return this->owner().policy == tilia::detail::storage_policy::fixed ? pitch_.entries
           : row_major()                                                ? this->size2()
                                                                        : this->size1();
  }
  vcl_size_t in_lines(vcl_size_t entries) const {
    return entries / std::max<vcl_size_t>(pitch(), 1);
  }
  vcl_size_t lines() const { return in_lines(internal_size()); }

  /// Belongs to the storage that it looks at, so assignment leaves it alone.
  struct line_length {
    explicit line_length(vcl_size_t length) : entries(length) {}
    line_length(const line_length&) = default;
    line_length& operator=(const line_length& /*other*/) {
      return *this;
    } // NOLINT(bugprone-unhandled-self-assignment)
    ~line_length() = default;
    vcl_size_t entries;
  };
  line_length pitch_;
};

/// A whole vector. The alignment is ignored.
template <class T, unsigned Alignment = 1> class vector : public vector_base<T> {
  using base = vector_base<T>;

public:
  explicit vector(vcl_size_t size, const context& where = context())
      : base(size, 1, column_major::order, where) {}
  vector() : vector(0) {}
  template <class E> vector(const tilia::vector_expression<E>& source) : vector() {
    *this = source;
  }

  /// Over the user's memory, until it takes another size.
  vector(T* memory, memory_types domain, vcl_size_t size, vcl_size_t start = 0,
         vcl_ptrdiff_t stride = 1)
      : base(memory, domain, size, start, stride) {}
  vector(cl_mem memory, vcl_size_t size, vcl_size_t start = 0, vcl_ptrdiff_t stride = 1,
         const context& where = context())
      : base(memory, size, start, stride, where) {}

  using base::operator=;
  void resize(vcl_size_t size, bool preserve = true) {
    if (size != this->size() && this->owner().policy == tilia::detail::storage_policy::fixed)
      const_cast<tilia::detail::handle&>(this->owner()) = vector(*this).owner();
    this->reshape(size, 1, preserve || size == this->size());
  }
  void resize(vcl_size_t size, const context& /*where*/, bool preserve = true) {
    resize(size, preserve);
  }
  template <class Value, std::enable_if_t<std::is_floating_point_v<Value>, int> = 0>
  void resize(vcl_size_t, Value) = delete; // it takes no value for new entries
};

/// A whole matrix. The alignment is ignored.
template <class T, class Layout = row_major, unsigned Alignment = 1>
class matrix : public matrix_base<T> {
  using base = matrix_base<T>;
  static constexpr bool by_rows = Layout::order == tilia::row_major::order;

public:
  matrix(vcl_size_t rows, vcl_size_t columns, const context& where = context())
      : base(rows, columns, Layout::order, where) {}
  matrix() : matrix(0, 0) {}
  template <class E> matrix(const tilia::matrix_expression<E>& source) : matrix() {
    *this = source;
  }

  /// Over the user's memory.
  matrix(T* memory, memory_types domain, vcl_size_t rows, vcl_size_t internal_rows,
         vcl_size_t columns, vcl_size_t internal_columns)
      : base(memory, domain, rows, 0, 1, internal_rows, columns, 0, 1, internal_columns, by_rows) {}
  matrix(T* memory, memory_types domain, vcl_size_t rows, vcl_size_t columns)
      : matrix(memory, domain, rows, rows, columns, columns) {}
  matrix(cl_mem memory, vcl_size_t rows, vcl_size_t columns)
      : base(memory, context(), rows, 0, 1, rows, columns, 0, 1, columns, by_rows) {}

  using base::operator=;
  void resize(vcl_size_t rows, vcl_size_t columns, bool preserve = true) {
    this->reshape(rows, columns, preserve);
  }
  template <class Value, std::enable_if_t<std::is_floating_point_v<Value>, int> = 0>
  void resize(vcl_size_t, vcl_size_t, Value) = delete; // it takes no value for new entries
};

/// A range or a slice. A copy refers to the same entries.
template <class T, int Rank> class dense_part : public dense_base<T, Rank> {
  using base = dense_base<T, Rank>;

public:
  dense_part(const base& whole, const slice& rows, const slice& columns = slice::all())
      : base(whole, rows, columns) {}
  dense_part(const dense_part& other) : base(other, slice::all(), slice::all()) {}
  dense_part& operator=(const dense_part&) = default;
  ~dense_part() = default;
  using base::operator=;
};
template <class V> using vector_range = dense_part<typename V::value_type, 1>;
template <class V> using vector_slice = vector_range<V>;
template <class M> using matrix_range = dense_part<typename M::value_type, 2>;
template <class M> using matrix_slice = matrix_range<M>;

// These are more specialised than Tilia's own, which argument lookup also finds.
template <class V, class = typename V::cpu_value_type>
vector_range<V> project(V& whole, const slice& entries) {
  return {whole, entries};
}
template <class M, class = typename M::cpu_value_type>
matrix_range<M> project(M& whole, const slice& rows, const slice& columns) {
  return {whole, rows, columns};
}
using tilia::project;

template <class T, int Rank> void swap(dense_base<T, Rank>& a, dense_base<T, Rank>& b) {
  a.swap(b);
}
template <class T, int Rank> void fast_swap(dense_base<T, Rank>& a, dense_base<T, Rank>& b) {
  a.fast_swap(b);
}

/// Vectors to take inner products with at once. They must outlive it.
template <class T> class vector_tuple {
public:
  vector_tuple(std::vector<const vector_base<T>*> members) : members_(std::move(members)) {}
  vcl_size_t const_size() const { return members_.size(); }
  const vector_base<T>& const_at(vcl_size_t i) const { return *subscript(members_, i); }

private:
  std::vector<const vector_base<T>*> members_;
};
template <class T, class... Others>
vector_tuple<T> tie(const vector_base<T>& first, const Others&... others) {
  return std::vector<const vector_base<T>*>{&first, &others...};
}

template <class Object> void switch_memory_context(Object& /*object*/, const context& /*where*/) {}

} // namespace viennacl

namespace std {

/// Exchanges the entries, as for any view.
template <class T, int Rank>
void swap(viennacl::dense_part<T, Rank>& a, viennacl::dense_part<T, Rank>& b) {
  a.swap(b);
}

} // namespace std
