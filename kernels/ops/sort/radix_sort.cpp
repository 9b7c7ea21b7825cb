#include "ops/sort/radix_sort.hpp"

#include "codegen/emitter.hpp"
#include "ir/core.hpp"
#include "ir/step.hpp"
#include "ops/elementwise/elementwise.hpp"
#include "ops/scan/scan.hpp"
#include "runtime/rounding.hpp"

namespace tilia::detail {
namespace {

constexpr index digit_count = 256;
constexpr index keys_each = 16; // in a GPU's tile

index part_size_for(const execution& run, index size) {
  if (run.on_cpu())
    return std::max<index>(parts_in(size, 2 * run.compute_units()), 1 << 16);
  return rounded_up(parts_in(size, 24 * run.compute_units()),
                    keys_each * streaming_threads(run.profile()));
}

} // namespace

radix_sort::radix_sort(execution& run, node& entries, keys_wanted wanted)
    : run_(&run), wanted_(wanted), size_(entries.values.size.rows),
      part_size_(part_size_for(run, size_)) {
  const element_type position = unsigned_type_for(size_);
  for (int copy = 0; copy < 2; ++copy) {
    keys_.emplace_back(run, wanted.type, extent{size_, 1});
    positions_.emplace_back(run, position, extent{wanted.with_positions ? size_ : 1, 1});
  }
  const extent table_size{digit_count * parts_in(size_, part_size_), 1};
  const scratch_matrix counts(run, position, table_size);
  const scratch_matrix starts(run, position, table_size);
  const bool is_one_tile = !run.on_cpu() && size_ <= keys_each * least_streaming_threads;

  output first{keys().entries(), &entries, nullptr};
  assign_elementwise(run, first);
  for (index shift = 0; shift < 8 * wanted.bytes; shift += 8, turn_ = 1 - turn_) {
    if (!is_one_tile) {
      launch_pass(counts, shift, true);
      scan_exclusively(run, counts.entries(), starts.entries());
    }
    launch_pass(starts, shift, false);
  }
}

void radix_sort::launch_pass(const scratch_matrix& table, index shift, bool counts_only) const {
  run_->launch_streaming([&](index most_threads) {
    const index threads = run_->on_cpu() ? 1 : most_threads;
    kernel_call call("radix_pass");
    define_numbers(call, wanted_.type);
    call.define("THREADS", threads).define("EACH", keys_each);
    call.define("POSITION", facts(table.entries().type).name)
        .define("WITH_POSITIONS", wanted_.with_positions ? 1 : 0);
    call.include("ops/sort/radix.cl");
    call.include(run_->on_cpu() ? "ops/sort/radix_cpu.cl" : "ops/sort/radix_gpu.cl");
    call.pass(keys().memory()).pass(keys_[1 - turn_].memory());
    call.pass(positions().memory()).pass(positions_[1 - turn_].memory());
    call.pass(table.memory()).pass(size_).pass(part_size_).pass(shift).pass(counts_only ? 1 : 0);
    return call.over({parts_in(size_, part_size_), threads});
  });
}

} // namespace tilia::detail
