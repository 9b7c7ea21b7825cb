// The form in which kernels read a sparse matrix. A product is bound by its bytes, so this has few.
//
// Rows go in slices of 32. A step of a slice is at most one entry from each of its rows. Its
// columns are a base plus an offset of 1, 2 or 4 bytes for each row, or no bytes if they lie on a
// diagonal. A mask names the rows that have an entry, so padding is never multiplied. Where lengths
// differ much, the rows of a window of 256 are first sorted by length. Long rows are kept apart, in
// chunks.
#pragma once

#include "ops/sparse/arrays.hpp"
#include "runtime/rounding.hpp"

#include <tilia/detail/sparse.hpp>

#include <memory>
#include <vector>

namespace tilia::detail {

constexpr index slice_rows = 32;
constexpr index window_rows = 256;
/// A GPU reads up to so many steps at once, whatever is left of the slice. The arrays have room for
/// that.
constexpr index overread_steps = 8;

inline index slices_in(index rows) { return rounded_up(rows, window_rows) / slice_rows; }

/// format.cl has the twins of these two.
struct slice_header {
  std::uint32_t first_step;
  /// In units of 32 bytes. If the rows are sorted, their places in the window come first.
  std::uint32_t first_offsets;
  /// A mask of the long rows, and the number of the first of them.
  std::uint32_t long_rows;
  std::uint32_t first_long_row;
  std::uint16_t steps;
  std::uint8_t offset_bytes;
  std::uint8_t is_sorted;
};

struct step_header {
  std::int32_t base;
  std::uint32_t mask;
};

/// Whole windows that are launched together, and that a device can hold beside the vectors.
struct sliced_segment {
  index first_row;
  index rows;
  array slices, steps, offsets;
  /// The first chunk of each long row, and the end of the last.
  array first_chunks;
  /// The first entry of each chunk and the end of the last, among the entries of the long rows.
  array chunk_starts;
  array long_columns;
  index chunks;
  index long_entries;
};

struct sliced_pattern {
  std::vector<sliced_segment> segments;
};

/// The values of a segment. The long rows' come first, and then those of each step.
struct segment_values {
  /// Where each slice's values begin. If each of its steps has only one, it is the complement of
  /// that.
  array starts;
  array values;
  /// It may be narrower than the matrix's, if that loses nothing.
  element_type type;
};

struct sliced_values {
  std::shared_ptr<const sliced_pattern> pattern;
  std::vector<segment_values> segments;
};

/// Made on the device at the first call, and kept with the matrix.
std::shared_ptr<const sliced_values> slices_of(execution& run, const sparse_data& a);

} // namespace tilia::detail
