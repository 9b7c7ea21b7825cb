#include "ops/sparse/compressed_rows.hpp"
#include "ops/sparse/slices.hpp"
#include "runtime/rounding.hpp"

#include <tilia/error.hpp>

#include <array>
#include <cstring>
#include <limits>
#include <numeric>

namespace tilia::detail {
namespace {

constexpr std::size_t longest_short_row = 128;
constexpr index chunk_entries = 1024;

using row_columns = std::span<const std::int32_t>;
using slice_columns = std::array<row_columns, slice_rows>;

class segment_builder {
public:
  segment_builder(const sparse_pattern& pattern, index first_row)
      : pattern_(&pattern), first_row_(first_row), end_row_(first_row) {}

  index end_row() const { return end_row_; }
  index entries() const {
    return std::ssize(steps_) * slice_rows + std::ssize(long_columns_) + end_row_ - first_row_;
  }

  void add_window() {
    std::array<std::uint8_t, window_rows> places{};
    std::array<std::size_t, window_rows> lengths{};
    for (std::size_t place = 0; place < places.size(); ++place) {
      places[place] = static_cast<std::uint8_t>(place);
      if (const std::size_t length = row_at(places[place]).size(); length <= longest_short_row)
        lengths[place] = length;
    }
    const auto length_at = [&](std::uint8_t place) { return lengths[place]; };
    const auto steps_in = [&](const auto& order) {
      std::size_t steps = 0;
      for (const auto slice :
           order | std::views::transform(length_at) | std::views::chunk(slice_rows))
        steps += std::ranges::max(slice);
      return steps;
    };
    // Sorting scatters the stores, and loses any diagonals.
    const std::size_t unsorted = steps_in(places);
    bool is_sorted = false;
    if (6 * std::reduce(lengths.begin(), lengths.end()) < 5 * unsorted * slice_rows) {
      auto sorted = places;
      std::ranges::stable_sort(sorted, std::greater(), length_at);
      is_sorted = 6 * steps_in(sorted) < 5 * unsorted;
      places = is_sorted ? sorted : places;
    }
    for (index top = 0; top < window_rows; top += slice_rows)
      add_slice(std::span(places.begin() + top, slice_rows), is_sorted);
    end_row_ = std::min(end_row_ + window_rows, pattern_->size.rows);
  }

  sliced_segment finished() {
    steps_.resize(steps_.size() + overread_steps);
    offsets_.resize(offsets_.size() + overread_steps * slice_rows * sizeof(std::uint32_t));
    return {first_row_,
            end_row_ - first_row_,
            stored_copy(slices_),
            stored_copy(steps_),
            stored_copy(offsets_),
            stored_copy(first_chunks_),
            stored_copy(chunk_starts_),
            stored_copy(long_columns_),
            std::ssize(chunk_starts_) - 1};
  }

private:
  row_columns row_at(index place) const {
    return end_row_ + place < pattern_->size.rows ? columns_in(*pattern_, end_row_ + place)
                                                  : row_columns();
  }

  void add_slice(std::span<const std::uint8_t> places, bool is_sorted) {
    slice_header header{static_cast<std::uint32_t>(steps_.size()),
                        static_cast<std::uint32_t>(offsets_.size() / slice_rows),
                        0,
                        static_cast<std::uint32_t>(first_chunks_.size() - 1),
                        0,
                        0,
                        static_cast<std::uint8_t>(is_sorted)};
    if (is_sorted)
      offsets_.append_range(places);
    slice_columns rows;
    std::size_t longest = 0;
    for (std::size_t lane = 0; lane < rows.size(); ++lane) {
      if (const row_columns row = row_at(places[lane]); row.size() > longest_short_row) {
        header.long_rows |= 1U << lane;
        add_long_row(row);
      } else {
        rows[lane] = row;
        longest = std::max(longest, row.size());
      }
    }
    if (is_sorted || !add_diagonals(rows, longest + longest / 8))
      header.offset_bytes = add_steps(rows, longest);
    header.steps = static_cast<std::uint16_t>(steps_.size() - header.first_step);
    slices_.push_back(header);
  }

  void add_long_row(row_columns row) {
    for (const auto chunk : row | std::views::chunk(chunk_entries)) {
      long_columns_.append_range(chunk);
      chunk_starts_.push_back(static_cast<std::uint32_t>(long_columns_.size()));
    }
    first_chunks_.push_back(static_cast<std::uint32_t>(chunk_starts_.size() - 1));
  }

  /// False, with nothing added, if the entries lie on more than `most` diagonals.
  bool add_diagonals(slice_columns rows, std::size_t most) {
    const std::size_t first = steps_.size();
    for (;;) {
      step_header step{std::numeric_limits<std::int32_t>::max(), 0};
      const auto base_of = [&](std::size_t lane) {
        return rows[lane].front() - static_cast<std::int32_t>(lane);
      };
      for (std::size_t lane = 0; lane < rows.size(); ++lane)
        if (!rows[lane].empty())
          step.base = std::min(step.base, base_of(lane));
      for (std::size_t lane = 0; lane < rows.size(); ++lane)
        if (!rows[lane].empty() && base_of(lane) == step.base) {
          step.mask |= 1U << lane;
          rows[lane] = rows[lane].subspan(1);
        }
      if (step.mask == 0)
        return true;
      if (steps_.size() - first == most) {
        steps_.resize(first);
        return false;
      }
      steps_.push_back(step);
    }
  }

  /// Step k has entry k of each row. Gives the bytes of an offset.
  std::uint8_t add_steps(const slice_columns& rows, std::size_t count) {
    std::int32_t widest = 0;
    for (std::size_t k = 0; k < count; ++k) {
      step_header step{std::numeric_limits<std::int32_t>::max(), 0};
      std::int32_t last = 0;
      for (std::size_t lane = 0; lane < rows.size(); ++lane)
        if (k < rows[lane].size()) {
          step = {std::min(step.base, rows[lane][k]), step.mask | 1U << lane};
          last = std::max(last, rows[lane][k]);
        }
      widest = std::max(widest, last - step.base);
      steps_.push_back(step);
    }
    if (widest < 1 << 8)
      return add_offsets<std::uint8_t>(rows, count);
    return widest < 1 << 16 ? add_offsets<std::uint16_t>(rows, count)
                            : add_offsets<std::uint32_t>(rows, count);
  }

  template <class Offset> std::uint8_t add_offsets(const slice_columns& rows, std::size_t count) {
    for (std::size_t k = 0; k < count; ++k) {
      std::array<Offset, slice_rows> offsets{};
      for (std::size_t lane = 0; lane < rows.size(); ++lane)
        if (k < rows[lane].size())
          offsets[lane] =
              static_cast<Offset>(rows[lane][k] - steps_[steps_.size() - count + k].base);
      offsets_.append_range(
          std::span(reinterpret_cast<const std::uint8_t*>(offsets.data()), sizeof offsets));
    }
    return sizeof(Offset);
  }

  const sparse_pattern* pattern_;
  index first_row_;
  index end_row_;
  std::vector<slice_header> slices_;
  std::vector<step_header> steps_;
  std::vector<std::uint8_t> offsets_;
  std::vector<std::uint32_t> first_chunks_{0};
  std::vector<std::uint32_t> chunk_starts_{0};
  std::vector<std::int32_t> long_columns_;
};

} // namespace

std::shared_ptr<const sliced_pattern> cut_into_slices(const sparse_pattern& pattern,
                                                      index most_entries) {
  auto made = std::make_shared<sliced_pattern>();
  for (index row = 0; row < pattern.size.rows;) {
    segment_builder segment(pattern, row);
    do
      segment.add_window();
    while (segment.end_row() < pattern.size.rows && segment.entries() < most_entries);
    if (segment.entries() > std::numeric_limits<std::int32_t>::max())
      throw memory_error(
          "prod: 256 neighbouring rows of a sparse matrix must have fewer than 2^30 entries");
    made->segments.push_back(segment.finished());
    row = segment.end_row();
  }
  return made;
}

} // namespace tilia::detail
