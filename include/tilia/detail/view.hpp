// The one description of a matrix in memory. Layouts, transposes, ranges, slices, rows, diagonals
// and broadcasts are all arithmetic on it.
#pragma once

#include <tilia/detail/element_type.hpp>

#include <cstdint>

namespace tilia::detail {

class storage;

using index = std::int64_t;

/// A number of rows and of columns: a size, a position or a step.
struct extent {
  index rows = 0;
  index columns = 0;
};

inline bool operator==(extent a, extent b) { return a.rows == b.rows && a.columns == b.columns; }
inline bool operator!=(extent a, extent b) { return !(a == b); }

/// Entry (i, j) of a window is entry `first + i·down + j·across` of what it looks at.
struct window {
  extent size;
  extent first;
  extent down{1, 0};
  extent across{0, 1};
};

inline window transposing(extent size) { return {{size.columns, size.rows}, {}, {0, 1}, {1, 0}}; }

/// Entry (i, j) is element `offset + i·row_stride + j·column_stride` of the storage.
struct view {
  storage* memory = nullptr;
  element_type type{};
  extent size;
  index offset = 0;
  index row_stride = 0;
  index column_stride = 0;
};

inline index distance(const view& v, extent step) {
  return step.rows * v.row_stride + step.columns * v.column_stride;
}

inline view sliced(const view& v, const window& w) {
  return {v.memory,
          v.type,
          w.size,
          v.offset + distance(v, w.first),
          distance(v, w.down),
          distance(v, w.across)};
}

inline view transposed(const view& v) { return sliced(v, transposing(v.size)); }

} // namespace tilia::detail
