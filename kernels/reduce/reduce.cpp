#include "reduce/reduce.hpp"

#include "formula/emitter.hpp"
#include "gemm/tune.hpp"
#include "runtime/rounding.hpp"

#include <algorithm>

namespace tilia::detail {
namespace {

constexpr index most_state_bytes = 24;
constexpr index most_cpu_rows = 2048;

enum class direction { along_depth, along_rows, mixed };

/// How one kernel shares out its work.
struct geometry {
  index threads;
  index group_rows;
  index part_depth;
};

index power_of_two_within(index least, index wanted, index most) {
  while (least < wanted && least < most)
    least *= 2;
  return least;
}

direction direction_of(const node& operand) {
  bool along_depth = false;
  bool along_rows = false;
  for_each_load(operand, [&](const view& v) {
    if (!repeats(v))
      (runs_along_rows(v) ? along_depth : along_rows) = true;
  });
  if (along_rows)
    return along_depth ? direction::mixed : direction::along_rows;
  return direction::along_depth;
}

geometry on_cpu(const device_profile& device, extent size, direction way) {
  // Waking a core takes about as long as this many entries. It also bounds a sum's chain of
  // roundings.
  constexpr index entries = 1 << 16;
  if (way == direction::along_depth)
    return {1, std::max<index>(1, entries / size.columns), std::min(size.columns, entries * 4)};
  const index rows = std::min(size.rows, way == direction::mixed ? 64 : most_cpu_rows);
  const index parts =
      parts_in(4 * static_cast<index>(device.limits.compute_units), parts_in(size.rows, rows));
  return {1, rows, std::min(entries, std::max(parts_in(size.columns, parts), entries / rows))};
}

geometry on_gpu(const device_profile& device, extent size, direction way) {
  const index threads = streaming_threads(device);
  const index full =
      static_cast<index>(device.limits.compute_units) * tune("RG", 8); // groups in flight
  index lanes = power_of_two_within(1, size.columns / 16, threads);
  if (way == direction::along_depth)
    lanes = std::max(lanes, power_of_two_within(1, size.columns / 2, 8));
  else if (way == direction::mixed) // a warp reads 8 x 4 entries, and the cache serves the rest
    lanes = std::min<index>(lanes, 8);
  else
    lanes = std::min(lanes, threads / power_of_two_within(1, size.rows,
                                                          size.rows >= 4096 ? tune("RR", 64) : 32));
  const index row_groups = parts_in(size.rows, threads / lanes);
  // Many more groups than fit at once, or else just as many: the last wave must not run half empty.
  const index parts = row_groups >= 4 * full
                          ? 1
                          : std::max<index>(1, (row_groups > full / 8 ? 4 : 1) * full / row_groups);
  return {threads, threads / lanes,
          rounded_up(std::max(parts_in(size.columns, parts), 64 * lanes), 8 * lanes)};
}

/// One kernel. With `states`, the first pass writes them and the second reads them.
struct pass {
  extent size;
  direction way;
  geometry shares;
  const buffer* states;
  bool second;
};

void launch(context& device, const step& work, const pass& what) {
  const bool cpu = device.profile().type == device_type::cpu;
  const bool along = what.way == direction::along_depth || (what.way == direction::mixed && !cpu);
  const bool writes_states = what.states != nullptr && !what.second;
  const node& core = *work.core;
  const type_facts& type = facts(core.operand_type);
  emitter functions(device, cpu ? 16 : 1);
  if (!writes_states)
    functions.store(work);
  if (!what.second) {
    if (!along)
      transpose(*core.left);
    functions.operand("operand", *core.left, core.operand_type);
  }

  kernel_call call(what.second ? "merge_parts" : "reduce");
  if (what.states != nullptr)
    call.pass(*what.states);
  functions.add_to(call.pass(what.size.rows)
                       .pass(what.size.columns)
                       .pass(what.shares.group_rows)
                       .pass(what.shares.part_depth));
  define_numbers(call, core.operand_type);
  call.define("FOLD", static_cast<index>(core.op) - static_cast<index>(operation::sum))
      .define("NUMBER_BYTES", type.bytes / parts_of(core.operand_type))
      .define("ALONG", along ? 1 : 0)
      .define("READS_STATES", what.second ? 1 : 0)
      .define("WRITES_STATES", writes_states ? 1 : 0)
      .define("THREADS", what.shares.threads)
      .define("MOST_ROWS", most_cpu_rows)
      .include("reduce/folds.cl")
      .include(cpu ? "reduce/cpu.cl" : "reduce/gpu.cl");
  device.launch(call, {parts_in(what.size.rows, what.shares.group_rows) *
                           parts_in(what.size.columns, what.shares.part_depth),
                       what.shares.threads});
}

} // namespace

void reduce_rows(context& device, const step& work) {
  const device_profile& profile = device.profile();
  const auto share = profile.type == device_type::cpu ? on_cpu : on_gpu;
  const extent size = work.core->left->values.size;
  const direction way = direction_of(*work.core->left);
  const geometry shares = share(profile, size, way);
  const index parts = parts_in(size.columns, shares.part_depth);
  if (parts == 1) {
    launch(device, work, {size, way, shares, nullptr, false});
    return;
  }
  const auto states = device.workspace(size.rows * parts * most_state_bytes);
  launch(device, work, {size, way, shares, states.get(), false});
  geometry merging = share(profile, {size.rows, parts}, direction::along_rows);
  merging.part_depth = parts;
  launch(device, work, {{size.rows, parts}, direction::along_rows, merging, states.get(), true});
}

} // namespace tilia::detail
