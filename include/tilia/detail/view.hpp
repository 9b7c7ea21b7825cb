// The one description of a matrix in memory. Layouts, transposes, ranges, slices, rows, diagonals,
// broadcasts, batches and triangles are all arithmetic on it.
#pragma once

#include <tilia/detail/constant.hpp>
#include <tilia/detail/element_type.hpp>

namespace tilia::detail {

class storage;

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

/// The number `first + i·down + j·across + b·member`, for entry (i, j) of matrix b of a batch.
struct affine_form {
  index first = 0;
  index down = 0;
  index across = 0;
  index member = 0;
};

inline affine_form sliced(const affine_form& f, const window& w) {
  const auto along = [&](extent step) { return step.rows * f.down + step.columns * f.across; };
  return {f.first + along(w.first), along(w.down), along(w.across), f.member};
}

/// The structure of a matrix in which every entry counts.
inline constexpr affine_form general{1};

/// The structure of the entries on and above diagonal `from`, or on and below its mirror image.
inline affine_form triangle_from(bool upper, index from) {
  return {1 - from, upper ? -1 : 1, upper ? 1 : -1};
}

/// So many matrices of one size, each `stride` elements after the last. With a stride of 0 they are
/// the same matrix.
struct batch_layout {
  index count = 1;
  index stride = 0;
};

/// Entry (i, j) of matrix b is element `offset + i·row_stride + j·column_stride + b·batch.stride`
/// of the storage.
struct view {
  storage* memory = nullptr;
  element_type type{};
  /// The size of each matrix.
  extent size;
  index offset = 0;
  index row_stride = 0;
  index column_stride = 0;
  batch_layout batch = {};
  /// Only the entries at which this is positive count. In a value the others are zero, and in a
  /// destination they are left as they are.
  affine_form structure = general;
};

inline index distance(const view& v, extent step) {
  return step.rows * v.row_stride + step.columns * v.column_stride;
}

/// A window on each matrix of a view.
inline view sliced(const view& v, const window& w) {
  return {v.memory,
          v.type,
          w.size,
          v.offset + distance(v, w.first),
          distance(v, w.down),
          distance(v, w.across),
          v.batch,
          sliced(v.structure, w)};
}

inline view transposed(const view& v) { return sliced(v, transposing(v.size)); }

} // namespace tilia::detail
