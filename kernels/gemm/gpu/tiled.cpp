#include "gemm/gpu/tiled.hpp"

#include "gemm/gpu/tiling.hpp"
#include "gemm/pack.hpp"
#include "runtime/rounding.hpp"

#include <tilia/error.hpp>

#include <fmt/core.h>

#include <algorithm>
#include <vector>

namespace tilia::detail {
namespace {

enum class variant { direct, packed, gated };

/// The buffers that a variant takes: none, the two packed operands, or the verdict.
struct sources {
  variant kind;
  std::vector<const buffer*> buffers;
};

/// A run of the tiles, counted over all the parts of the depth.
struct task_range {
  index first;
  index end;
  index part_depth;
};

kernel_call call_for(const product& work, const tiling& tiles, const sources& from,
                     task_range tasks) {
  const bool packed = from.kind == variant::packed;
  kernel_call call(packed ? "multiply_packed" : "multiply_direct");
  call.define("TILE_M", tiles.tile.rows)
      .define("TILE_N", tiles.tile.columns)
      .define("GROUP_M", tiles.group.rows)
      .define("GROUP_N", tiles.group.columns)
      .define("DEPTH", tiles.depth)
      .define("WIDTH", 16 / work.number_bytes())
      .define("PACKED", packed ? 1 : 0)
      .define("GATED", from.kind == variant::gated ? 1 : 0);
  for (const buffer* memory : from.buffers)
    call.pass(*memory);
  const product_shape& shape = work.shape();
  for (const index size : {shape.m, shape.n, shape.k, tasks.part_depth, tasks.first, tasks.end})
    call.pass(size);
  work.add_store(call, packed ? operands::packed : operands::direct);
  call.include("gemm/gpu/tiled.cl");
  return call;
}

/// A built kernel may allow fewer work-items in a group than its device does.
struct group_too_large {};

/// Calls `multiply` with the best choice that the device can run.
template <class Multiply>
void with_choice(const product& work, index most_depth_parts, Multiply multiply) {
  const device_profile& device = work.device().profile();
  for (const tiled_choice& choice :
       tiled_choices(device, work.shape(), work.tuned(), most_depth_parts)) {
    try {
      multiply(choice);
      return;
    } catch (const group_too_large&) { // nothing has been stored, so the next can take over
    }
  }
  throw device_error(
      fmt::format("prod: {} cannot run 64 work-items with 5 KiB of local memory", device.name));
}

void launch_tiles(const product& work, const tiling& tiles, const sources& from, index part_depth) {
  const index tasks = tiles.tiles_in(work.shape()) * parts_in(work.shape().k, part_depth);
  // Desktop drivers reset a GPU whose kernel runs for seconds.
  const index waves = (index{1} << 33) / (count_of(tiles.tile) * part_depth);
  const index each_launch = std::max<index>(waves / 4, 1) * 4 * work.compute_units();
  for (index first = 0; first < tasks; first += each_launch) {
    const index count = std::min(each_launch, tasks - first);
    // A kernel that will most likely return at once does so sooner with few groups.
    const index groups =
        from.kind == variant::gated ? std::min(count, 4 * work.compute_units()) : count;
    const kernel_call call = call_for(work, tiles, from, {first, first + count, part_depth});
    if (work.device().largest_group(call) < tiles.threads())
      throw group_too_large();
    try {
      const double share =
          from.kind == variant::gated ? 0 : static_cast<double>(count) / static_cast<double>(tasks);
      work.device().launch(call, {groups, tiles.threads(), share * work.shape().operations()});
    } catch (const memory_error& failure) {
      if (first == 0)
        throw;
      throw device_error(failure.what()); // some tiles are stored, so it must not be tried again
    }
  }
}

void multiply_packed(const product& work, const tiling& tiles) {
  const packing a_format{tiles.tile.rows, 1};
  const auto a = pack(work, factor::a, a_format);
  const auto b = pack(work, factor::b, {tiles.tile.columns, 1});
  launch_tiles(work, tiles, {variant::packed, {a.get(), b.get()}}, padded_depth(work, a_format));
}

void multiply_direct(const product& work, const tiled_choice& choice) {
  const index depth = work.shape().k;
  const index part_depth = rounded_up(parts_in(depth, choice.depth_parts), choice.tiles.depth);
  work.split_depth(parts_in(depth, part_depth), [&](const product& part) {
    launch_tiles(part, choice.tiles, {variant::direct, {}}, part_depth);
  });
}

} // namespace

void multiply_tiled(context& device, const step& work, bool packed) {
  const product whole(device, work, true);
  with_choice(whole, packed ? 1 : whole.most_depth_parts(), [&](const tiled_choice& choice) {
    if (packed && std::min(choice.tiles.tile.rows, choice.tiles.tile.columns) >=
                      32) // the side of a packed block
      multiply_packed(whole, choice.tiles);
    else
      multiply_direct(whole, choice);
  });
  record_method(packed ? "packed" : "direct");
}

void multiply_tiled_unless(const product& work, const buffer& verdict) {
  with_choice(work, 1, [&](const tiled_choice& choice) {
    launch_tiles(work, choice.tiles, {variant::gated, {&verdict}}, work.shape().k);
  });
}

} // namespace tilia::detail
