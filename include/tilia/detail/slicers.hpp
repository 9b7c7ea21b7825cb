// A slicer turns the present size of an operand into a window, and checks it.
#pragma once

#include <tilia/detail/view.hpp>
#include <tilia/slice.hpp>

#include <cstddef>

namespace tilia::detail {

struct everything {
  window operator()(extent size) const { return {size, {}}; }
};

struct transposition {
  window operator()(extent size) const { return transposing(size); }
};

struct slices {
  slice rows;
  slice columns;
  window operator()(extent size) const;
};

/// One row, as a vector.
struct one_row {
  std::size_t row;
  window operator()(extent size) const;
};

/// One column, as a vector.
struct one_column {
  std::size_t column;
  window operator()(extent size) const;
};

/// The diagonal that begins `above` columns to the right of the main one.
struct diagonal {
  std::ptrdiff_t above;
  window operator()(extent size) const;
};

/// A matrix of one row or one column, as a vector.
struct only_line {
  window operator()(extent size) const;
};

} // namespace tilia::detail
