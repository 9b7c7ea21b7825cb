#include "ops/gemm/gpu/tiled.hpp"

#include "ops/gemm/pack.hpp"
#include "runtime/rounding.hpp"

#include <tilia/error.hpp>

#include <fmt/core.h>

#include <algorithm>
#include <vector>

namespace tilia::detail {
namespace {

enum class variant { direct, packed, gated, joining };

/// The buffers that a variant takes: none, the two packed operands, the verdict, or the parts of a
/// split-k.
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
      .define("SLICES", tiles.slices)
      .define("ROUND", tiles.round())
      .define("LOCAL_NUMBERS", tiles.local_numbers())
      .define("WIDTH", 16 / work.number_bytes())
      .define("PACKED", packed ? 1 : 0)
      .define("GATED", from.kind == variant::gated ? 1 : 0)
      .define("JOINS", from.kind == variant::joining ? 1 : 0);
  for (const buffer* memory : from.buffers)
    call.pass(*memory);
  if (from.kind == variant::joining)
    call.pass({work.run().device().group_counters(), work.run()});
  const product_shape& shape = work.shape();
  for (const index size : {shape.m, shape.n, shape.k, tasks.part_depth, tasks.first, tasks.end,
                           shape.triangle.first, shape.triangle.down})
    call.pass(size);
  work.add_to(call, packed ? product_part::store : product_part::both);
  const bool on_tensor_cores = !packed && tiles.suits_tensor_cores(work.run().profile(), shape);
  call.define("TENSOR_DOUBLES", on_tensor_cores ? 1 : 0);
  if (on_tensor_cores)
    call.include("ops/gemm/nvidia/direct_double.cl");
  if (from.kind == variant::joining)
    call.include("ops/last_group.cl");
  call.include("ops/gemm/gpu/tiled.cl");
  return call;
}

/// Calls `multiply` with the best choice, and then with the next for as long as it returns false.
template <class Multiply> void with_choice(const product& work, reading how, Multiply multiply) {
  const device_profile& device = work.run().profile();
  for (const tiled_choice& choice : tiled_choices(device, work.shape(), work.tuned(), how))
    if (multiply(choice))
      return;
  throw device_error(
      fmt::format("prod: {} cannot run 64 work-items with 9 KiB of local memory", device.name));
}

bool launch_tiles(const product& work, const tiling& tiles, const sources& from, index part_depth) {
  const index tasks = work.shape().all_tiles(tiles.tile) * parts_in(work.shape().k, part_depth);
  const bool gated = from.kind == variant::gated;
  // Hopper has no display, and each launch of a gated kernel costs time.
  const index most_each = index{1} << (work.run().profile().compute_capability == 90 ? 36 : 30);
  return work.launch_in_runs(
      tasks, count_of(tiles.tile) * part_depth, most_each, [&](index first, index count) {
        // A kernel that will most likely return at once does so sooner with few groups.
        const index groups = gated ? std::min(count, 4 * work.run().compute_units()) : count;
        const double share = gated ? 0 : static_cast<double>(count) / static_cast<double>(tasks);
        kernel_call call = call_for(work, tiles, from, {first, first + count, part_depth});
        call.over({groups, tiles.threads(), share * work.shape().operations()});
        return call;
      });
}

bool multiply_packed(const product& work, const tiling& tiles) {
  const packed_operands packed = pack(work, {tiles.tile, 1});
  return launch_tiles(work, tiles, {variant::packed, {packed.a.get(), packed.b.get()}},
                      packed.depth);
}

} // namespace

bool multiply_direct(const product& work, const tiled_choice& choice) {
  const index depth = work.shape().k;
  const index part_depth = rounded_up(parts_in(depth, choice.split_k), choice.tiles.depth);
  const index parts = parts_in(depth, part_depth);
  execution& run = work.run();
  if (choice.tiles.joins(parts, run.profile(), work.shape())) {
    const auto waiting = run.workspace(work.shape().all_tiles(choice.tiles.tile) *
                                       count_of(choice.tiles.tile) * parts * work.number_bytes());
    return launch_tiles(work, choice.tiles, {variant::joining, {waiting.get()}}, part_depth);
  }
  return work.with_split_k(parts, [&](const product& part) {
    return launch_tiles(part, choice.tiles, {variant::direct, {}}, part_depth);
  });
}

void multiply_tiled(execution& run, const output& work, bool packed) {
  const product whole(run, work, true);
  with_choice(whole, packed ? reading::packed : reading::direct, [&](const tiled_choice& choice) {
    return packed ? multiply_packed(whole, choice.tiles) : multiply_direct(whole, choice);
  });
  run.options().record_method(packed ? "packed" : "direct");
}

void multiply_tiled_unless(const product& work, const buffer& verdict, index part_depth) {
  // It seldom runs, and must be built all the same, so one tiling serves every shape.
  const tiling tiles{{128, 128}, {16, 16}, 8};
  launch_tiles(work, tiles, {variant::gated, {&verdict}}, part_depth);
}

} // namespace tilia::detail
