#include "ops/sparse/compressed_rows.hpp"
#include "ops/sparse/slices.hpp"

#include <array>
#include <bit>
#include <cmath>
#include <cstring>

namespace tilia::detail {
namespace {

template <class T> std::span<const T> array_in(storage& memory) {
  return {reinterpret_cast<const T*>(memory.read_on_host()), memory.bytes() / sizeof(T)};
}

/// Some devices take subnormal floats for zero.
bool is_float(double x) {
  const auto narrow = static_cast<float>(x);
  return x == 0 || (std::isnormal(narrow) && narrow == x);
}

/// Appends a slice's steps, given the next value of each row. True if each step has but one value,
/// which is then all that it stores.
template <class Stored, class T>
bool add_steps(std::vector<Stored>& out, std::span<const step_header> steps,
               std::array<const T*, slice_rows> next) {
  const std::size_t first = out.size();
  out.resize(first + steps.size() * slice_rows);
  bool is_uniform = true;
  for (Stored* lanes = out.data() + first; const step_header& step : steps) {
    const auto leader = static_cast<std::size_t>(std::countr_zero(step.mask));
    const T* const model = next[leader];
    for (std::size_t lane = leader; lane < slice_rows; ++lane)
      if ((step.mask >> lane & 1) != 0) {
        // NOLINTNEXTLINE(bugprone-suspicious-memory-comparison): 0 and -0 must differ
        is_uniform = is_uniform && std::memcmp(next[lane], model, sizeof(T)) == 0;
        lanes[lane] = static_cast<Stored>(*next[lane]++);
      }
    lanes[0] = lanes[leader];
    lanes += slice_rows;
  }
  if (is_uniform) {
    for (std::size_t k = 0; k < steps.size(); ++k)
      out[first + k] = out[first + k * slice_rows];
    out.resize(first + steps.size());
  }
  return is_uniform;
}

template <class Stored, class T>
segment_values values_in(const sliced_segment& segment, const sparse_pattern& pattern,
                         const T* values) {
  const auto steps = array_in<step_header>(*segment.steps);
  const auto offsets = array_in<std::uint8_t>(*segment.offsets);
  std::vector<std::int32_t> starts;
  std::vector<Stored> out(array_in<std::uint32_t>(*segment.chunk_starts).back());
  out.reserve(out.size() + steps.size() * slice_rows);
  std::size_t long_entries = 0;
  for (const auto& [number, slice] :
       array_in<slice_header>(*segment.slices) | std::views::enumerate) {
    std::array<const T*, slice_rows> next{};
    for (std::size_t lane = 0; lane < next.size(); ++lane) {
      const index top = segment.first_row + number * slice_rows;
      const index row = slice.is_sorted != 0
                            ? top / window_rows * window_rows +
                                  offsets[std::size_t{slice.first_offsets} * slice_rows + lane]
                            : top + static_cast<index>(lane);
      next[lane] =
          values + pattern.row_starts[static_cast<std::size_t>(std::min(row, pattern.size.rows))];
      if ((slice.long_rows >> lane & 1) != 0)
        for (const index place : places_in(pattern, row))
          out[long_entries++] = static_cast<Stored>(values[place]);
    }
    const auto start = static_cast<std::int32_t>(out.size());
    starts.push_back(add_steps(out, steps.subspan(slice.first_step, slice.steps), next) ? ~start
                                                                                        : start);
  }
  out.resize(out.size() + overread_steps * slice_rows);
  return {stored_copy(starts), stored_copy(out)};
}

template <class Stored, class T> void fill_segments(sliced_values& made, const sparse_data& a) {
  made.type = type_of<Stored>();
  for (const sliced_segment& segment : made.pattern->segments)
    made.segments.push_back(values_in<Stored>(segment, *a.pattern, values_of<T>(a)));
}

} // namespace

std::shared_ptr<const sliced_values> slices_of(const sparse_data& a, index most_entries) {
  return a.slices.get(most_entries, [&] {
    auto made = std::make_shared<sliced_values>();
    made->pattern = a.pattern->slices.get(
        most_entries, [&] { return cut_into_slices(*a.pattern, most_entries); });
    if (a.type == element_type::float64 &&
        std::ranges::all_of(std::span(values_of<double>(a), a.pattern->columns.size()), is_float))
      fill_segments<float, double>(*made, a);
    else
      with_sparse_type(a.type, [&]<class T>(type_tag<T>) { fill_segments<T, T>(*made, a); });
    return made;
  });
}

} // namespace tilia::detail
