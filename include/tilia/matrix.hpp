#pragma once

#include <tilia/detail/container.hpp>
#include <tilia/generated.hpp>

#include <cstddef>
#include <cstdint>
#include <initializer_list>
#include <optional>
#include <type_traits>

namespace tilia {

/// The layout in which the entries of a row are neighbours.
struct row_major {
  static constexpr detail::layout order = detail::layout::row_major;
  /// Where entry (i, j) of a matrix of that size is.
  static std::size_t mem_index(std::size_t i, std::size_t j, std::size_t /*rows*/,
                               std::size_t columns) {
    return i * columns + j;
  }
};

/// The layout in which the entries of a column are neighbours.
struct column_major {
  static constexpr detail::layout order = detail::layout::column_major;
  /// Where entry (i, j) of a matrix of that size is.
  static std::size_t mem_index(std::size_t i, std::size_t j, std::size_t rows,
                               std::size_t /*columns*/) {
    return i + j * rows;
  }
};

/// A dense matrix, which moves between the host and the devices as it is used.
template <class T, class Layout = row_major>
class matrix : public detail::container<matrix<T, Layout>, T, 2> {
  using base = detail::container<matrix, T, 2>;

public:
  /// An empty matrix, which takes its size when it is assigned to.
  matrix() : matrix(0, 0) {}

  /// Zeros.
  matrix(std::size_t rows, std::size_t columns) : base(rows, columns, Layout::order) {}

  /// Zeros. Statements that assign to this matrix run on `home`, whatever the thread's device.
  matrix(std::size_t rows, std::size_t columns, device home)
      : base(rows, columns, Layout::order, home) {}

  /// Zeros modulo p, for a `matrix<residue>`.
  matrix(std::size_t rows, std::size_t columns, tilia::modulus p, std::optional<device> home = {})
      : base(rows, columns, Layout::order, p, home) {}

  /// The given rows modulo p: `matrix<residue> X({{1, -2}, {3, 4}}, p)`.
  matrix(std::initializer_list<std::initializer_list<std::int64_t>> rows, tilia::modulus p)
      : matrix(matrix<std::int64_t>(rows), p) {}

  /// Whole numbers modulo p.
  template <class E>
  matrix(const matrix_expression<E>& source, tilia::modulus p) : matrix(0, 0, p) {
    *this = source;
  }

  /// Every entry is `value`.
  matrix(std::size_t rows, std::size_t columns, const detail::entry_t<T>& value)
      : matrix(scalar_matrix<T>(rows, columns, value)) {}

  /// The given rows: `matrix<int> A{{1, 2}, {3, 4}}`.
  matrix(std::initializer_list<std::initializer_list<T>> rows)
      : matrix(rows.size(), rows.size() == 0 ? 0 : rows.begin()->size()) {
    T* const entries = this->overwrite();
    detail::extent position;
    for (const auto& row : rows) {
      if (row.size() != this->size2())
        detail::throw_ragged(static_cast<std::size_t>(position.rows), row.size(), this->size2());
      for (const T& entry : row) {
        entries[distance(this->resolve(), position)] = entry;
        ++position.columns;
      }
      position = {position.rows + 1, 0};
    }
  }

  /// The value of an expression.
  template <class E> matrix(const matrix_expression<E>& source) : matrix() { *this = source; }

  /// Takes the size and the value of an expression, which may mention this matrix.
  template <class E, int Rank> matrix& operator=(const expression<E, Rank>& source) {
    this->take(source());
    return *this;
  }

  /// Changes the size. New entries are zero, and so are the old ones unless `preserve`.
  void resize(std::size_t rows, std::size_t columns, bool preserve = true) {
    this->reshape(rows, columns, preserve);
  }
  template <class Value, std::enable_if_t<!std::is_same_v<Value, bool>, int> = 0>
  void resize(std::size_t, std::size_t, Value) = delete; // it takes no value for new entries
  template <class Flag, std::enable_if_t<std::is_same_v<Flag, bool>, int> = 0>
  void resize(std::size_t, Flag) = delete; // give both sizes
};

template <class T> matrix(std::size_t, std::size_t, T) -> matrix<T>;

} // namespace tilia
