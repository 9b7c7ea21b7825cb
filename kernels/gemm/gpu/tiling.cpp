#include "gemm/gpu/tiling.hpp"

#include "runtime/rounding.hpp"

#include <algorithm>
#include <array>
#include <cmath>

namespace tilia::detail {
namespace {

bool is_one_of(index value, std::initializer_list<index> values) {
  return std::find(values.begin(), values.end(), value) != values.end();
}

bool fits(const tiling& t, const device_profile& device, index number_bytes) {
  const index local_bytes = 2 * t.depth * (t.tile.rows + t.tile.columns + 8) * number_bytes;
  return t.threads() <= static_cast<index>(device.limits.work_group_size) &&
         local_bytes <= static_cast<index>(device.limits.local_memory);
}

/// Whether each work-item owns whole vectors of a side of the tile, and moves whole vectors of it.
bool divides_evenly(const tiling& t, index side, index group, index number_bytes) {
  const index width = 16 / number_bytes;
  return is_one_of(side, {32, 64, 128}) && is_one_of(group, {8, 16, 32}) &&
         side % (group * width) == 0 && t.threads() % side == 0 &&
         side * t.depth % (width * t.threads()) == 0;
}

/// The last needs 64 work-items and 5 KiB.
std::array<tiling, 5> usual_tilings(index number_bytes) {
  const index depth = 64 / number_bytes;
  return {{{{128, 128}, {16, 16}, 8},
           {{64, 64}, {16, 16}, 16},
           {{16, 128}, {4, 32}, depth},
           {{128, 16}, {32, 4}, depth},
           {{32, 32}, {8, 8}, depth}}};
}

/// The microseconds beyond a launch, as fitted to 200 shapes on an H200. A work-group waits for
/// each stage in turn, and the groups on one compute unit share its arithmetic and its memory.
double microseconds(const device_profile& device, const product_shape& shape,
                    const tiled_choice& choice) {
  const tiling& t = choice.tiles;
  const auto area = static_cast<double>(t.tile.rows * t.tile.columns);
  const auto stages = static_cast<double>(parts_in(shape.k, choice.depth_parts * t.depth));
  const double each_level =
      area / 210000 + static_cast<double>(t.tile.rows + t.tile.columns) / 9000;
  const double store = area / (area > 4096 ? 2500 : 3700);
  const double work = (stages * static_cast<double>(t.depth) * each_level + store) *
                      static_cast<double>(facts(shape.number).bytes) / 4;
  const double alone = 0.45 * stages + 38 * work / static_cast<double>(t.threads());
  const double together =
      work * static_cast<double>(parts_in(t.tiles_in(shape) * choice.depth_parts,
                                          static_cast<index>(device.limits.compute_units)));
  const double joining = 4.2 + static_cast<double>(choice.depth_parts) *
                                   (0.025 + static_cast<double>(shape.m * shape.n) / 5e5);
  return std::sqrt(alone * alone + together * together) + (choice.depth_parts > 1 ? joining : 0);
}

} // namespace

index tiling::tiles_in(const product_shape& shape) const {
  return parts_in(shape.m, tile.rows) * parts_in(shape.n, tile.columns) *
         std::max<index>(shape.members, 1);
}

std::optional<tiling> tiling_from(const tuning& parameters, const device_profile& device,
                                  index number_bytes) {
  const auto value = [&](const char* name) {
    return parameters.count(name) != 0 ? parameters.at(name) : 0;
  };
  const tiling t{{value("tile_rows"), value("tile_columns")},
                 {value("group_rows"), value("group_columns")},
                 value("depth")};
  if (!is_one_of(t.depth, {4, 8, 16, 32}) || !is_one_of(t.group.rows, {8, 16, 32}) ||
      !is_one_of(t.group.columns, {8, 16, 32}) ||
      !divides_evenly(t, t.tile.rows, t.group.rows, number_bytes) ||
      !divides_evenly(t, t.tile.columns, t.group.columns, number_bytes) ||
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
                                        const tuning& tuned, index most_depth_parts) {
  const index number_bytes = facts(shape.number).bytes;
  std::vector<tiled_choice> choices;
  choices.reserve(6);
  for (const tiling& t : usual_tilings(number_bytes)) {
    if (!fits(t, device, number_bytes))
      continue;
    tiled_choice best{t, 1, microseconds(device, shape, {t, 1})};
    for (index parts = 2; parts <= std::min(most_depth_parts, shape.k / 24); parts *= 2)
      if (const double time = microseconds(device, shape, {t, parts}); time < best.microseconds)
        best = {t, parts, time};
    choices.push_back(best);
  }
  std::sort(choices.begin(), choices.end(), [](const tiled_choice& a, const tiled_choice& b) {
    return a.microseconds < b.microseconds;
  });

  // Tuning is done on large products. Untuned, those take deeper stages if there is room.
  const std::optional<tiling> chosen =
      tuned.empty() ? std::nullopt : tiling_from(tuned, device, number_bytes);
  const tiling large = chosen.value_or(tiling{{128, 128}, {16, 16}, 64 / number_bytes});
  if (std::min({shape.m, shape.n, 4 * shape.k}) >= 1024 && fits(large, device, number_bytes) &&
      large.tiles_in(shape) >= static_cast<index>(device.limits.compute_units))
    choices.insert(choices.begin(), {large, 1, microseconds(device, shape, {large, 1})});
  return choices;
}

} // namespace tilia::detail
