#include "gemm/gpu/tiled.hpp"

#include "gemm/pack.hpp"
#include "runtime/rounding.hpp"

#include <tilia/error.hpp>

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <vector>

namespace tilia::detail {
namespace {

/// The parameters of tiled.cl.
struct tiling {
  extent tile;
  extent group;
  index depth;

  index threads() const { return count_of(group); }
  index local_bytes(index number_bytes) const {
    return 2 * depth * (tile.rows + tile.columns + 8) * number_bytes;
  }
  index tiles_in(const product_shape& shape) const {
    return parts_in(shape.m, tile.rows) * parts_in(shape.n, tile.columns);
  }
};

/// Largest first. The last needs 64 work-items and 9 KiB.
std::array<tiling, 5> tilings(index number_bytes) {
  const index depth = 64 / number_bytes;
  return {{{{128, 128}, {16, 16}, depth},
           {{128, 128}, {16, 16}, 8},
           {{64, 64}, {16, 16}, 16},
           {{32, 32}, {8, 8}, 2 * depth},
           {{32, 32}, {8, 8}, depth}}};
}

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

/// Calls `multiply` with the largest tiling that the device can run and the product can keep busy.
template <class Multiply> void with_tiling(const product& work, Multiply multiply) {
  const device_profile& device = work.device().profile();
  const product_shape& shape = work.shape();
  for (const tiling& tiles : tilings(work.number_bytes())) {
    // The middle size may also fill the device by cutting up the depth.
    const index tasks =
        tiles.tiles_in(shape) * (tiles.tile.rows > 64 ? 1 : parts_in(shape.k, 1024));
    const bool wasteful =
        2 * std::min(shape.m, shape.n) <= tiles.tile.rows || tasks < work.compute_units();
    if ((wasteful && tiles.tile.rows > 32) ||
        tiles.threads() > static_cast<index>(device.limits.work_group_size) ||
        tiles.local_bytes(work.number_bytes()) > static_cast<index>(device.limits.local_memory))
      continue;
    try {
      multiply(tiles);
      return;
    } catch (const group_too_large&) { // nothing has been stored, so the next can take over
    }
  }
  throw device_error(
      fmt::format("prod: {} cannot run 64 work-items with 9 KiB of local memory", device.name));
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

void multiply_direct(const product& work, const tiling& tiles) {
  const product_shape& shape = work.shape();
  // Where the tiles alone would leave the device idle, the depth is shared out too.
  const index wanted = 512 / tiles.threads() * work.compute_units() / tiles.tiles_in(shape);
  const index parts =
      std::clamp<index>(std::min(wanted, shape.k / 128), 1, work.most_depth_parts());
  const index part_depth = rounded_up(parts_in(shape.k, parts), tiles.depth);
  work.split_depth(parts_in(shape.k, part_depth), [&](const product& part) {
    launch_tiles(part, tiles, {variant::direct, {}}, part_depth);
  });
}

} // namespace

void multiply_tiled(context& device, const step& work, bool packed) {
  const product whole(device, work, true);
  with_tiling(whole, [&](const tiling& tiles) {
    (packed ? multiply_packed : multiply_direct)(whole, tiles);
  });
  record_method(packed ? "packed" : "direct");
}

void multiply_tiled_unless(const product& work, const buffer& verdict) {
  with_tiling(work, [&](const tiling& tiles) {
    launch_tiles(work, tiles, {variant::gated, {&verdict}}, work.shape().k);
  });
}

} // namespace tilia::detail
