#include "ops/reduce/reduce.hpp"

#include "codegen/transposed_operands.hpp"
#include "ops/elementwise/elementwise.hpp"
#include "ops/reduce/folds.hpp"
#include "ops/reduce/row_passes.hpp"
#include "runtime/rounding.hpp"

#include <algorithm>

namespace tilia::detail {
namespace {

constexpr index most_state_bytes = 32;
constexpr index most_cpu_rows = 2048;

enum class direction { along_depth, along_rows, mixed };

/// How one kernel shares out its work.
struct geometry {
  index threads;
  index group_rows;
  index part_depth;
};

/// The most work-items for one row, up to `wanted`. Each count is a program, so there are few.
index lanes_within(index wanted, index threads) {
  for (const index lanes : {threads, index{32}, index{8}})
    if (lanes <= wanted)
      return lanes;
  return 1;
}

direction direction_of(step work) {
  bool along_depth = false;
  bool along_rows = false;
  for (const output& next : work)
    for_each_access(entries_of(next), [&](const view& v, axes /*along*/) {
      if (!repeats(v) && !next.trails)
        (runs_along_rows(v) ? along_depth : along_rows) = true;
    });
  if (along_rows)
    return along_depth ? direction::mixed : direction::along_rows;
  return direction::along_depth;
}

geometry on_cpu(const device_profile& device, extent size, direction way, index most_rows) {
  // Waking a core takes about as long as this many entries. It also bounds a sum's chain of
  // roundings.
  constexpr index entries = 1 << 16;
  if (way == direction::along_depth)
    return {1, std::max<index>(1, entries / size.columns), std::min(size.columns, entries * 4)};
  const index rows = std::min(size.rows, most_rows);
  const index parts =
      parts_in(4 * static_cast<index>(device.limits.compute_units), parts_in(size.rows, rows));
  return {1, rows, std::min(entries, std::max(parts_in(size.columns, parts), entries / rows))};
}

bool last_group_merges(const device_profile& device, extent size) {
  return orders_groups(device) && size.rows == 1;
}

geometry on_gpu(const device_profile& device, extent size, direction way, index threads) {
  const index full =
      static_cast<index>(device.limits.compute_units) * 16; // groups: two waves of them
  index wanted = size.columns / 16;
  if (way == direction::along_depth)
    wanted = std::max(wanted, std::min<index>(size.columns, 8));
  else if (way == direction::mixed) // a warp reads 8 x 4 entries, and the cache serves the rest
    wanted = std::min<index>(wanted, 8);
  else
    wanted = std::min(wanted, threads / std::min<index>(size.rows, 32));
  const index lanes = lanes_within(wanted, threads);
  const index row_groups = parts_in(size.rows, threads / lanes);
  // Many more groups than fit at once, or else just as many: the last wave must not run half empty.
  const index parts = row_groups >= 4 * full
                          ? 1
                          : std::max<index>(1, (row_groups > full / 8 ? 4 : 1) * full / row_groups);
  // Parts must be long enough to pay for a second launch, if they need one.
  const index shortest =
      last_group_merges(device, size) && size.columns > 64 * lanes ? 8 * lanes : 64 * lanes;
  return {threads, threads / lanes,
          rounded_up(std::max(parts_in(size.columns, parts), shortest),
                     std::min(shortest, 16 * lanes))};
}

bool reads_along_depth(const device_profile& device, direction way) {
  return way == direction::along_depth ||
         (way == direction::mixed && device.type != device_type::cpu);
}

/// What a kernel reduces. Rows that are cut into parts leave a state for each.
enum class stage {
  whole_rows,
  parts,
  /// The states that `parts` left.
  states,
  /// Both of those, for one row. See last_group.cl.
  parts_then_states
};

/// One kernel.
struct pass {
  extent size;
  direction way;
  geometry shares;
  std::shared_ptr<const buffer> states;
  stage reduces;
  transposed_operands staged;
};

emitter functions_for(const execution& run, step work, const pass& what) {
  emitter::value_list entries;
  step::list results;
  emitter::inputs cores;
  for (const output& next : work) {
    if (!next.trails)
      entries.push_back(entry_value(next));
    if (next.core != nullptr || next.trails)
      results.push_back(next);
    if (next.core != nullptr)
      cores.push_back(next.core);
  }
  emitter functions(run, run.on_cpu() ? 16 : 1);
  if (what.way == direction::along_depth)
    functions.pack_coefficients();
  if (cores.front()->modulus != 0)
    functions.modulus(cores.front()->modulus);
  if (what.reduces != stage::parts)
    functions.store(results, cores);
  if (what.reduces != stage::states)
    functions.operands("operand", entries, what.staged.parts());
  return functions;
}

kernel_call call_for(const execution& run, step work, const pass& what) {
  emitter functions = functions_for(run, work, what);
  kernel_call call(what.reduces == stage::states ? "merge_parts" : "reduce");
  what.staged.emit(functions, call);
  if (what.states != nullptr)
    call.pass(what.states);
  const bool merges = what.reduces == stage::parts_then_states;
  if (merges)
    call.pass({run.device().group_counters(), run});
  functions.pass_sizes(call, what.size, {what.shares.group_rows, what.shares.part_depth});
  functions.add_to(call);
  call.define("ALONG", reads_along_depth(run.profile(), what.way) ? 1 : 0)
      .define("READS_STATES", what.reduces == stage::states ? 1 : 0)
      .define("WRITES_STATES", what.reduces == stage::parts ? 1 : 0)
      .define("LAST_GROUP_MERGES", merges ? 1 : 0)
      .define("THREADS", what.shares.threads)
      .define("BATCH", what.way == direction::mixed ? 4 : 8)
      .define("GROUP_ROWS", run.on_cpu() ? most_cpu_rows : what.shares.group_rows);
  if (run.on_cpu()) {
    const bool is_short = what.reduces != stage::states && !what.staged.any() &&
                          has_short_rows(entries_of(work.front()).values.size);
    call.define("SHORT_ROWS", is_short ? 1 : 0);
  }
  add_folds(call, work);
  call.include("ops/reduce/passes.cl");
  if (run.on_cpu())
    call.include("codegen/transposed_cpu.cl");
  if (merges)
    call.include("ops/last_group.cl");
  call.include(run.on_cpu() ? "ops/reduce/cpu.cl" : "ops/reduce/gpu.cl");
  call.over({parts_in(what.size.rows, what.shares.group_rows) *
                 parts_in(what.size.columns, what.shares.part_depth),
             what.shares.threads});
  return call;
}

} // namespace

void reduction::launch(execution& run, step work) const {
  if (has_row_passes(work)) {
    if (!launch_row_passes(run, work))
      for (output& single : work)
        single.core != nullptr ? launch(run, single) : assign_elementwise(run, single);
    return;
  }
  const device_profile& profile = run.profile();
  const bool cpu = run.on_cpu();
  node& operand = entries_of(work.front());
  const extent size = operand.values.size;
  const direction way = direction_of(work);
  index state_bytes = 0;
  for (output& next : work) {
    state_bytes += next.core != nullptr ? most_state_bytes : 0;
    if (reads_along_depth(profile, way))
      continue;
    if (next.core != nullptr)
      transpose(next.core->left());
    else
      transpose(next);
  }
  const transposed_operands staged = cpu && way == direction::mixed
                                         ? transposed_operands(profile, operand, 1)
                                         : transposed_operands();
  const auto share = [&](extent entries, direction read, index threads) {
    return cpu ? on_cpu(profile, entries, read, staged.any() ? staged.side() : most_cpu_rows)
               : on_gpu(profile, entries, read, threads);
  };

  const stage in_parts = last_group_merges(profile, size) ? stage::parts_then_states : stage::parts;
  index parts = 1;
  std::shared_ptr<const buffer> states;
  run.launch_streaming([&](index threads) {
    const geometry shares = share(size, way, threads);
    parts = parts_in(size.columns, shares.part_depth);
    states = parts > 1 ? run.workspace(size.rows * parts * state_bytes) : nullptr;
    return call_for(run, work,
                    {size, way, shares, states, parts > 1 ? in_parts : stage::whole_rows, staged});
  });
  if (parts > 1 && in_parts == stage::parts)
    run.launch_streaming([&](index threads) {
      geometry merging = share({size.rows, parts}, direction::along_rows, threads);
      merging.part_depth = parts;
      return call_for(
          run, work,
          {{size.rows, parts}, direction::along_rows, merging, states, stage::states, {}});
    });
}

} // namespace tilia::detail
