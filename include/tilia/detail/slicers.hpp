// A slicer turns the present size of an operand into a window, and checks it.
#pragma once

#include <tilia/detail/export.hpp>
#include <tilia/detail/view.hpp>
#include <tilia/slice.hpp>

#include <cstddef>

namespace tilia::detail {

[[noreturn]] TILIA_API void throw_no_line(const char* kind, std::size_t number, extent size);

struct everything {
  window operator()(extent size) const { return {size, {}}; }
};

struct transposition {
  window operator()(extent size) const { return transposing(size); }
};

struct TILIA_API slices {
  slice rows;
  slice columns;
  window operator()(extent size) const;
};

/// One row, as a vector.
struct one_row {
  std::size_t row;
  window operator()(extent size) const {
    if (row >= static_cast<std::size_t>(size.rows))
      throw_no_line("row", row, size);
    return {{size.columns, 1}, {static_cast<index>(row), 0}, {0, 1}, {1, 0}};
  }
};

/// One column, as a vector.
struct one_column {
  std::size_t column;
  window operator()(extent size) const {
    if (column >= static_cast<std::size_t>(size.columns))
      throw_no_line("column", column, size);
    return {{size.rows, 1}, {0, static_cast<index>(column)}};
  }
};

/// The diagonal that begins `above` columns to the right of the main one.
struct TILIA_API diagonal {
  std::ptrdiff_t above;
  window operator()(extent size) const;
};

/// All the entries, row by row, in another size. The rows of the operand must follow one another.
struct TILIA_API reshaping {
  std::size_t rows;
  std::size_t columns;
  window operator()(extent size) const;
};

/// A matrix of one row or one column, as a vector.
struct TILIA_API only_line {
  window operator()(extent size) const;
};

} // namespace tilia::detail
