#pragma once

#include <tilia/copy.hpp>
#include <tilia/detail/sparse.hpp>
#include <tilia/matrix.hpp>
#include <tilia/vector.hpp>

#include <cstddef>
#include <cstdint>
#include <iterator>
#include <memory>
#include <type_traits>
#include <utility>
#include <vector>

namespace tilia {
namespace detail {

/// Visits the stored entries row by row, and keeps them alive.
template <class T> class sparse_iterator {
public:
  using iterator_category = std::input_iterator_tag;
  using value_type = triplet<T>;
  using difference_type = std::ptrdiff_t;
  using pointer = void;
  using reference = triplet<T>;

  sparse_iterator() = default;
  sparse_iterator(sparse_pointer data, std::size_t place) : data_(std::move(data)), place_(place) {
    if (!is_at_end()) {
      rows_ = data_->pattern->on_host();
      values_ = reinterpret_cast<const T*>(data_->values->read_on_host());
      find_row();
    }
  }

  triplet<T> operator*() const { return {row_, rows_.columns[place_], values_[place_]}; }
  sparse_iterator& operator++() {
    ++place_;
    if (!is_at_end())
      find_row();
    return *this;
  }
  sparse_iterator operator++(int) { return std::exchange(*this, std::next(*this)); }
  bool operator==(const sparse_iterator& other) const { return place_ == other.place_; }
  bool operator!=(const sparse_iterator& other) const { return place_ != other.place_; }

private:
  bool is_at_end() const { return place_ == static_cast<std::size_t>(data_->count()); }
  void find_row() {
    while (static_cast<std::size_t>(rows_.row_starts[row_ + 1]) <= place_)
      ++row_;
  }

  sparse_pointer data_;
  compressed_rows rows_{};
  const T* values_ = nullptr;
  std::size_t row_ = 0;
  std::size_t place_ = 0;
};

/// An entry of another library's matrix, or for one.
template <class To, class From> To converted_entry(const From& value) {
  static_assert(is_complex<To> || !is_complex<From>,
                "tilia: a complex value needs a complex destination");
  return converted<To>(value);
}

/// A container, an array or a vector formula of integers.
template <class Integers> std::vector<index> as_indices(const Integers& given) {
  if constexpr (is_expression<Integers>) {
    static_assert(std::is_integral_v<value_t<Integers>>, "tilia: indices are integers");
    std::vector<index> copied;
    copy(given, copied);
    return copied;
  } else {
    static_assert(std::is_integral_v<std::decay_t<decltype(*std::begin(given))>>,
                  "tilia: indices are integers");
    return {std::begin(given), std::end(given)};
  }
}

template <class T> auto array_of(const std::shared_ptr<storage>& memory, index count) {
  const view entries{memory.get(), type_of<T>(), {count, 1}, 0, 1, count};
  return whole<const T, 1>(
      std::make_shared<handle>(handle{memory, entries, layout::column_major, {}}));
}

template <class T, class E> sparse_pointer with_values(const sparse_data& a, const E& values) {
  return with_values(a, type_of<T>(), vector<T>(values).owner().memory);
}

} // namespace detail

/// A matrix that stores only some of its entries, as compressed rows. Copies are cheap: they share
/// their entries, which are replaced and never changed.
template <class T> class sparse_matrix {
  static_assert(std::is_same_v<T, detail::promoted_t<T>> && !detail::is_residue<T>,
                "tilia: sparse entries are float, double, complex, or integers of 32 or 64 bits");

public:
  using value_type = T;
  using size_type = std::size_t;
  using const_iterator = detail::sparse_iterator<T>;

  /// An empty matrix.
  sparse_matrix() : sparse_matrix(0, 0) {}

  /// The given entries, in any order. Those at one position are added.
  sparse_matrix(std::size_t rows, std::size_t columns, const std::vector<triplet<T>>& entries = {})
      : data_(detail::sparse_from_triplets({type(), rows, columns}, entries.data(),
                                           entries.size())) {}

  /// CSR arrays: row i has the entries from `row_starts[i]` up to `row_starts[i + 1]`, in any
  /// order.
  template <class Starts = std::vector<detail::index>, class Columns = std::vector<detail::index>>
  sparse_matrix(std::size_t rows, std::size_t columns, const Starts& row_starts,
                const Columns& column_indices, const vector<T>& values)
      : data_(detail::sparse_from_rows({type(), rows, columns}, detail::as_indices(row_starts),
                                       detail::as_indices(column_indices), values.resolve())) {}

  /// The entries of a dense formula that are not zero.
  template <class E>
  explicit sparse_matrix(const matrix_expression<E>& dense)
      : data_(detail::sparse_from_dense(matrix<T>(dense).resolve())) {}

  /// The same entries, converted as `=` converts dense ones.
  template <class U>
  sparse_matrix(const sparse_matrix<U>& other)
      : data_(detail::with_values<T>(*other.data(), other.values())) {}

  explicit sparse_matrix(detail::sparse_pointer data) : data_(std::move(data)) {}

  // It is never moved from, so that it always has entries.
  sparse_matrix(const sparse_matrix&) = default;
  sparse_matrix& operator=(const sparse_matrix&) = default;
  ~sparse_matrix() = default;

  template <class E> sparse_matrix& operator=(const matrix_expression<E>& /*dense*/) {
    static_assert(
        E::rank != 2,
        "tilia: to take the entries of a dense D that are not zero, write sparse_matrix<T>(D)");
    return *this;
  }

  friend void swap(sparse_matrix& a, sparse_matrix& b) noexcept { a.data_.swap(b.data_); }

  /// The numbers of rows and of columns.
  std::size_t size1() const { return static_cast<std::size_t>(data_->pattern->size.rows); }
  std::size_t size2() const { return static_cast<std::size_t>(data_->pattern->size.columns); }
  /// The number of stored entries, which may include zeros.
  std::size_t nonzeros() const { return static_cast<std::size_t>(data_->count()); }

  /// One entry, which is 0 if it is not stored.
  // NOLINTNEXTLINE(readability-const-return-type): assigning to a complex one must not compile
  const T operator()(std::size_t i, std::size_t j) const {
    const detail::sparse_pattern& pattern = *data_->pattern;
    const detail::index place = place_of(pattern, detail::checked_position(i, j, pattern.size));
    return place >= 0 ? reinterpret_cast<const T*>(data_->values->read_on_host())[place] : T();
  }

  /// The stored entries as triplets, row by row and in ascending columns.
  const_iterator begin() const { return {data_, 0}; }
  const_iterator end() const { return {data_, nonzeros()}; }

  /// The CSR arrays, as vectors that formulas can read.
  auto row_starts() const {
    return detail::array_of<std::int64_t>(data_->pattern->row_starts,
                                          data_->pattern->size.rows + 1);
  }
  auto column_indices() const {
    return detail::array_of<std::int32_t>(data_->pattern->columns, data_->count());
  }
  auto values() const { return detail::array_of<T>(data_->values, data_->count()); }

  /// Replaces the stored values, in that order. All that depends only on the pattern is kept.
  template <class E> void set_values(const vector_expression<E>& given) {
    data_ = detail::with_values<T>(*data_, given);
  }
  template <class U = T> void set_values(const std::vector<U>& given) { set_values(wrap(given)); }

  /// The dense matrix with the same entries.
  template <class U, class Layout> operator matrix<U, Layout>() const {
    matrix<U, Layout> dense(size1(), size2());
    for (const triplet<T>& entry : *this)
      dense(entry.row, entry.column) = detail::converted_entry<U>(entry.value);
    return dense;
  }

  const detail::sparse_pointer& data() const { return data_; }

private:
  static detail::element_type type() { return detail::type_of<T>(); }

  detail::sparse_pointer data_;
};

/// The sparse matrix that has a vector on its diagonal.
template <class E> auto sparse_diagonal(const vector_expression<E>& entries) {
  std::vector<detail::index> places(entries.size() + 1);
  for (std::size_t i = 0; i < places.size(); ++i)
    places[i] = static_cast<detail::index>(i);
  return sparse_matrix<detail::promoted_t<detail::value_t<E>>>(
      entries.size(), entries.size(), places,
      std::vector<detail::index>(places.begin(), places.end() - 1), entries);
}

} // namespace tilia
