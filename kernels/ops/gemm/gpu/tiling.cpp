#include "ops/gemm/gpu/tiling.hpp"

#include "ir/views.hpp"
#include "runtime/context.hpp"
#include "runtime/rounding.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <limits>
#include <utility>

namespace tilia::detail {
namespace {

bool is_one_of(index value, std::initializer_list<index> values) {
  return std::ranges::find(values, value) != values.end();
}

index stage_numbers(const tiling& t) { return 2 * t.depth * (t.tile.rows + t.tile.columns + 8); }

index numbers_in_round(const tiling& t, index round) {
  return t.slices * round * t.group.rows * (t.tile.columns + 4);
}

bool fits(const tiling& t, const device_profile& device, index number_bytes) {
  const index local_bytes = t.local_numbers() * number_bytes;
  return t.threads() <= static_cast<index>(device.limits.work_group_size) &&
         std::cmp_less_equal(local_bytes, device.limits.local_memory);
}

/// Whether each work-item owns whole vectors of a side of the tile, and moves whole vectors of it.
bool divides_evenly(const tiling& t, index side, index group, index number_bytes) {
  const index width = 16 / number_bytes;
  return is_one_of(side, {32, 64, 128}) && is_one_of(group, {8, 16, 32}) &&
         side % (group * width) == 0 && t.threads() % side == 0 &&
         side * t.depth % (width * t.threads()) == 0;
}

/// Large, shallow, small and skinny. The last needs 64 work-items and 9 KiB. A deeper direct stage
/// of the first would take so many registers that half as many groups ran at once.
std::array<tiling, 9> usual_tilings(index number_bytes, bool tall, reading how) {
  const index depth = 64 / number_bytes;
  const auto skinny = [tall](index along, index across) {
    return tall ? extent{along, across} : extent{across, along};
  };
  return {{{{128, 128}, {16, 16}, how == reading::packed ? depth : 8},
           {{128, 128}, {16, 16}, depth / 2}, // where that does not fit
           {{64, 64}, {16, 16}, depth},
           {{64, 64}, {16, 16}, 4},
           {{32, 32}, {8, 8}, 2 * depth, 4},
           {{16, 16}, {4, 4}, 4 * depth, 16},
           {skinny(128, 16), skinny(32, 4), depth},
           {skinny(64, 8), skinny(16, 2), 4 * depth, 8},
           {{32, 32}, {8, 8}, depth}}};
}

/// The best cut of the depth, by an estimate that was fitted to 270 shapes on an H200. A work-group
/// waits for each stage in turn, and those on one compute unit share its arithmetic and its memory.
tiled_choice best_with(const tiling& t, const device_profile& device, const product_shape& shape,
                       index most_parts) {
  const auto real = [](index count) { return static_cast<double>(count); };
  const double width = real(facts(shape.number).bytes) / 4;
  const double area = real(t.tile.rows * t.tile.columns);
  // Smaller tiles wait for their fetches, whatever multiplies them.
  const double rate = t.suits_tensor_cores(device, shape) && area > 4096 ? 450000 : 210000;
  const double each_stage =
      width * real(t.depth) * (area / rate + real(t.tile.rows + t.tile.columns) / 10000);
  // Few of the largest tiles fit a compute unit, so less is there to hide their stores.
  const double each_tile = width * area / (area > 4096 ? 5000 : 6700) + real(t.threads()) / 2560;
  const double waves =
      real(shape.stored_tiles(t.tile)) / real(static_cast<index>(device.limits.compute_units));
  const double each_part = 0.044 + width * real(shape.m * shape.n) / 3.2e6;

  tiled_choice best{t, 1, std::numeric_limits<double>::infinity()};
  for (index parts = 1, stages = parts_in(shape.k, t.depth);;
       parts *= 2, stages = parts_in(stages, 2)) {
    const double joining = parts > 1 ? 2.7 + real(parts) * each_part : 0;
    if (parts > 1 && (parts > std::min(most_parts, shape.k / std::max<index>(32, t.depth)) ||
                      joining > best.microseconds))
      return best;
    const double work = real(stages) * each_stage + each_tile;
    const double alone = 0.17 * real(stages) + 97 * work / real(t.threads());
    const double together = work * std::ceil(waves * real(parts));
    const double time = std::sqrt(alone * alone + together * together) + joining;
    if (time < best.microseconds)
      best = {t, parts, time};
  }
}

} // namespace

index tiling::round() const {
  index rows = tile.rows / group.rows;
  while (rows > 1 && (numbers_in_round(*this, rows) > stage_numbers(*this) ||
                      rows * tile.columns / group.columns > 16))
    rows /= 2;
  return rows;
}

index tiling::local_numbers() const {
  return std::max(stage_numbers(*this), numbers_in_round(*this, round()));
}

bool tiling::suits_packing(index number_bytes) const {
  return divides_evenly(*this, tile.rows, group.rows, number_bytes) &&
         divides_evenly(*this, tile.columns, group.columns, number_bytes);
}

bool tiling::suits_tensor_cores(const device_profile& device, const product_shape& shape) const {
  return has_tensor_cores(device, product_method::tensor) &&
         shape.number == element_type::float64 && group.rows % 8 == 0 && group.columns % 4 == 0 &&
         depth / slices % 4 == 0;
}

bool tiling::joins(index parts, const device_profile& device, const product_shape& shape) const {
  constexpr index most_numbers = 1 << 15; // that one group reads
  return orders_groups(device) && parts > 1 && parts * count_of(tile) <= most_numbers &&
         shape.all_tiles(tile) <= group_counter_count && shape.k < index{1} << 31;
}

std::optional<tiling> tiling_from(const tuning& parameters, const device_profile& device,
                                  index number_bytes) {
  const auto value = [&](const char* name) {
    return parameters.contains(name) ? parameters.at(name) : 0;
  };
  const tiling t{{value("tile_rows"), value("tile_columns")},
                 {value("group_rows"), value("group_columns")},
                 value("depth")};
  if (!is_one_of(t.depth, {4, 8, 16, 32}) || !is_one_of(t.group.rows, {8, 16, 32}) ||
      !is_one_of(t.group.columns, {8, 16, 32}) || !t.suits_packing(number_bytes) ||
      !fits(t, device, number_bytes))
    return {};
  return t;
}

std::vector<tuning> tilings_to_try(const device_profile& device, index number_bytes) {
  std::vector<tuning> all;
  for (const extent tile : {extent{128, 128}, {128, 64}, {64, 128}, {64, 64}, {32, 32}})
    for (const extent group : {extent{16, 16}, {16, 8}, {8, 16}, {8, 8}, {32, 16}})
      for (const index depth : {8, 16, 32}) {
        const tuning next{{"tile_rows", tile.rows},
                          {"tile_columns", tile.columns},
                          {"group_rows", group.rows},
                          {"group_columns", group.columns},
                          {"depth", depth}};
        const index sums_bytes =
            tile.rows / group.rows * (tile.columns / group.columns) * number_bytes;
        if (sums_bytes <= 512 &&
            tiling_from(next, device, number_bytes)) // they must stay in registers
          all.push_back(next);
      }
  return all;
}

std::vector<tiled_choice> tiled_choices(const device_profile& device, const product_shape& shape,
                                        const tuning& tuned, reading how) {
  const index most_parts = how == reading::direct ? most_split_k(shape) : 1;
  const index number_bytes = facts(shape.number).bytes;
  const auto usual = usual_tilings(number_bytes, shape.m >= shape.n, how);
  std::vector<tiled_choice> choices;
  choices.reserve(usual.size() + 1);
  for (const tiling& t : usual)
    if (fits(t, device, number_bytes) && (how != reading::packed || t.suits_packing(number_bytes)))
      choices.push_back(best_with(t, device, shape, most_parts));
  std::ranges::sort(choices, [](const tiled_choice& a, const tiled_choice& b) {
    return a.microseconds < b.microseconds;
  });

  // Tuning is done on large products.
  const std::optional<tiling> large =
      tuned.empty() ? std::nullopt : tiling_from(tuned, device, number_bytes);
  if (large && std::min({shape.m, shape.n, 4 * shape.k}) >= 1024 &&
      shape.all_tiles(large->tile) >= static_cast<index>(device.limits.compute_units))
    choices.insert(choices.begin(), best_with(*large, device, shape, 1));
  return choices;
}

} // namespace tilia::detail
