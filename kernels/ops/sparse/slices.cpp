#include "ops/sparse/slices.hpp"

#include "ops/sparse/compressed_rows.hpp"
#include "ops/sparse/task_kernels.hpp"
#include "runtime/memory_limit.hpp"
#include "runtime/rounding.hpp"

#include <tilia/error.hpp>

#include <array>
#include <bit>
#include <cstring>
#include <limits>

namespace tilia::detail {
namespace {

/// A segment takes up to an eighth of the device, so that a larger matrix can pass through it.
index entries_in_segment(const device_profile& device) {
  constexpr std::size_t most_bytes_each = 20;
  const std::size_t bytes = std::min(largest_buffer(device) / 2, capacity_of(device) / 8);
  return static_cast<index>(
      std::bit_floor(std::clamp<std::size_t>(bytes / most_bytes_each, 1, 1 << 30)));
}

/// A bound on the entries of some rows' slices, with their padding.
index padded_entries(index entries, index rows) { return entries + entries / 2 + 5 * rows; }

/// The end of the longest run of whole windows from `first` that has up to `most` entries, or of
/// one window.
index segment_end(const sparse_pattern& pattern, index first, index most) {
  const index rows = pattern.size.rows;
  if (padded_entries(pattern.count, rows) <= most)
    return rows;
  const index* const starts = pattern.on_host().row_starts;
  const auto fits = [&](index end) {
    return padded_entries(starts[end] - starts[first], end - first) <= most;
  };
  index end = std::min(first + window_rows, rows);
  while (end < rows && fits(std::min(end + window_rows, rows)))
    end = std::min(end + window_rows, rows);
  if (starts[end] - starts[first] >= index{1} << 30)
    throw memory_error(
        "prod: 256 neighbouring rows of a sparse matrix must have fewer than 2^30 entries");
  return end;
}

/// Some rows as a matrix of their own, so that a device need not hold the others.
sparse_pointer rows_of(const sparse_data& a, index first, index count) {
  if (count == a.pattern->size.rows)
    return a.shared_from_this();
  const compressed_rows whole = a.pattern->on_host();
  const index start = whole.row_starts[first];
  const index entries = whole.row_starts[first + count] - start;
  const auto starts = std::span(whole.row_starts + first, static_cast<std::size_t>(count) + 1) |
                      std::views::transform([=](index place) { return place - start; });
  const std::span columns(whole.columns + start, static_cast<std::size_t>(entries));
  sparse_pointer part = unfilled(
      new_pattern({count, whole.size.columns}, entries, stored_copy(starts), stored_copy(columns)),
      a.type);
  std::copy_n(values_of<std::byte>(a) + start * facts(a.type).bytes, part->values->bytes(),
              values_to_fill<std::byte>(*part));
  return part;
}

/// Sums the sizes that a kernel has left for each slice, and gives the total of each kind.
template <std::size_t Kinds>
std::array<index, Kinds> summed(execution& run, const array& sizes, index slices) {
  sum_exclusively(run, sizes, slices * static_cast<index>(Kinds) + 1);
  std::array<index, Kinds> totals{};
  for (index end = 0, before = 0; index& total : totals) {
    total = sizes->element<index>(end += slices) - before;
    before += total;
  }
  return totals;
}

sliced_segment cut_into_slices(execution& run, const sparse_pattern& a, index first_row) {
  const task_kernels kernels(
      run, {"ops/sparse/format.cl", "ops/sparse/lanes.cl", "ops/sparse/slice_pattern.cl"});
  const index rows = a.size.rows;
  const index slices = slices_in(rows);
  // A row that is far longer than most would keep a whole slice waiting.
  const index longest_short = std::clamp<index>(3 * a.count / rows, 24, 128);
  const array places = new_array<std::uint8_t>(slices * slice_rows);
  const array is_sorted = new_array<std::uint8_t>(parts_in(rows, window_rows));
  const array sizes = new_array<index>(5 * slices + 1);
  const array headers = new_array<slice_header>(slices);
  kernels.launch("order_window", parts_in(rows, window_rows), a, rows, longest_short,
                 overwritten{places}, overwritten{is_sorted});
  kernels.launch("measure_slice", slices * kernels.lanes(), a, rows, longest_short, places,
                 is_sorted, slices, overwritten{headers}, overwritten{sizes});
  const auto [steps, offset_units, long_rows, chunks, long_entries] = summed<5>(run, sizes, slices);

  sliced_segment made{first_row,
                      rows,
                      headers,
                      new_array<step_header>(steps + overread_steps),
                      new_array<std::uint8_t>((offset_units + 4 * overread_steps) * slice_rows),
                      new_array<std::uint32_t>(long_rows + 1),
                      new_array<std::uint32_t>(chunks + 1),
                      new_array<std::int32_t>(long_entries),
                      chunks,
                      long_entries};
  kernels.launch("fill_slice", slices * kernels.lanes(), a, rows, longest_short, places, slices,
                 sizes, updated{headers}, overwritten{made.steps}, overwritten{made.offsets},
                 updated{made.first_chunks}, updated{made.chunk_starts},
                 overwritten{made.long_columns});
  return made;
}

segment_values values_in(execution& run, const sliced_segment& segment, const sparse_data& a) {
  const task_kernels kernels(
      run, {"ops/sparse/format.cl", "ops/sparse/lanes.cl", "ops/sparse/slice_values.cl"}, a.type);
  const index slices = slices_in(segment.rows);
  const array sizes = new_array<index>(2 * slices + 1);
  kernels.launch("measure_values", slices * kernels.lanes(), a, segment.rows, segment.slices,
                 segment.steps, segment.offsets, slices, overwritten{sizes});
  const auto [step_values, wide_slices] = summed<2>(run, sizes, slices);

  const element_type type = wide_slices == 0 ? element_type::float32 : a.type;
  const index count = segment.long_entries + step_values + overread_steps * slice_rows;
  segment_values made{new_array<std::int32_t>(slices),
                      new_array<std::byte>(count * facts(type).bytes), type};
  kernels.launch("fill_values", slices * kernels.lanes(), a, segment.rows, segment.slices,
                 segment.steps, segment.offsets, segment.first_chunks, segment.chunk_starts,
                 segment.long_entries, sizes, index{type != a.type}, overwritten{made.starts},
                 overwritten{made.values});
  return made;
}

} // namespace

std::shared_ptr<const sliced_values> slices_of(execution& run, const sparse_data& a) {
  const index most = entries_in_segment(run.profile());
  return a.slices.get(most, [&] {
    auto made = std::make_shared<sliced_values>();
    made->pattern = a.pattern->slices.get(most, [&] {
      auto cut = std::make_shared<sliced_pattern>();
      for (index first = 0; first < a.pattern->size.rows; first += cut->segments.back().rows)
        cut->segments.push_back(cut_into_slices(
            run, *rows_of(a, first, segment_end(*a.pattern, first, most) - first)->pattern, first));
      return cut;
    });
    for (const sliced_segment& segment : made->pattern->segments)
      made->segments.push_back(
          values_in(run, segment, *rows_of(a, segment.first_row, segment.rows)));
    return made;
  });
}

} // namespace tilia::detail
