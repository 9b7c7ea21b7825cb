#include "ops/reduce/row_passes.hpp"

#include "codegen/emitter.hpp"
#include "ops/reduce/folds.hpp"
#include "runtime/rounding.hpp"

#include <algorithm>
#include <utility>

namespace tilia::detail {
namespace {

/// How a row is dealt out. Each choice is a program, so both are powers of two.
struct row_share {
  index lanes;
  index each;
};

/// The bytes that a step reads at each entry, apart from what is the same all along a row.
index bytes_an_entry(step work) {
  small_list<view, 8> seen;
  index bytes = 0;
  for (const output& next : work)
    for_each_access(entries_of(next), [&](const view& v, axes /*along*/) {
      const auto is_same = [&](const view& other) { return same_view(v, other); };
      if (v.column_stride != 0 && std::ranges::none_of(seen, is_same))
        bytes += std::max<index>(4, facts(seen.emplace_back(v).type).bytes);
    });
  return bytes;
}

row_share share_of(step work) {
  constexpr index register_bytes = 128; // for the entries of a work-item
  const index length = entries_of(work.front()).values.size.columns;
  const index bytes = std::max<index>(bytes_an_entry(work), 4);
  row_share share{8, 4};
  while (share.lanes * share.each < length) {
    const bool wants_more_each = share.lanes >= (share.each < 16 ? 8 : 512);
    (wants_more_each && 2 * share.each * bytes <= register_bytes ? share.each : share.lanes) *= 2;
  }
  return share;
}

const output* output_behind(const view& v, step work) {
  const output* const found =
      std::ranges::find_if(work, [&](const output& other) { return is_repeated_result(v, other); });
  return found != work.end() ? found : nullptr;
}

} // namespace

bool is_repeated_result(const view& v, const output& reduced) {
  return reduced.core != nullptr && v.size.columns > 1 &&
         same_view(v,
                   sliced(reduced.destination, {reduced.core->left().values.size, {}, {1, 0}, {}}));
}

bool has_row_passes(step work) {
  return std::any_of(work.begin() + 1, work.end(), [&](const output& next) {
    return !next.trails && any_access(entries_of(next), [&](const view& v) {
      return output_behind(v, work) != nullptr;
    });
  });
}

bool can_hold_rows(const device_profile& device, step work) {
  const index threads = std::max(share_of(work).lanes, streaming_threads(device));
  index state_bytes = 0; // no fold has over four numbers
  for (const output& next : work)
    state_bytes += next.core != nullptr ? 4 * facts(real_type(next.core->operand_type)).bytes : 0;
  return device.type == device_type::gpu &&
         std::cmp_less_equal(threads, device.limits.work_group_size) &&
         threads * state_bytes <= static_cast<index>(device.limits.local_memory);
}

bool launch_row_passes(execution& run, step work) {
  emitter functions(run);
  emitter::value_list entries;
  emitter::inputs earlier;
  std::string earlier_names;
  for (const output& next : work) {
    entries.push_back(entry_value(next));
    walk(entries_of(next), [&](const node& n) {
      if (const output* const source = output_behind(n.values, work)) {
        earlier.push_back(&n);
        earlier_names += joined(", row_", source - work.begin());
      }
      return true;
    });
    if (next.core != nullptr)
      functions.operands("reduced",
                         {{next.root, next.root->values.type, &next.destination, next.old}},
                         {next.core}, static_cast<std::uint8_t>(&next - work.begin()));
  }
  functions.store(entries, earlier);

  const extent size = entries_of(work.front()).values.size;
  const row_share share = share_of(work);
  const index threads = std::max(share.lanes, streaming_threads(run.profile()));
  kernel_call call("row_passes");
  functions.add_to(call.pass(size.rows).pass(size.columns));
  call.define("THREADS", threads).define("ROW_LANES", share.lanes).define("EACH", share.each);
  call.define("EARLIER", earlier_names)
      .define("STORES_ENTRIES", entries.back().destination != nullptr ? 1 : 0);
  add_folds(call, work);
  call.include("ops/reduce/row_passes.cl")
      .over({parts_in(size.rows, threads / share.lanes), threads});
  return run.try_launch(call);
}

} // namespace tilia::detail
