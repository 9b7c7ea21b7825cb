#include "ops/scan/scan.hpp"

#include "codegen/emitter.hpp"
#include "runtime/rounding.hpp"

#include <algorithm>

namespace tilia::detail {

void scan_column(execution& run, const step& work) {
  const node& core = *work.core;
  const index size = core.values.size.rows;
  const index bytes = facts(core.operand_type).bytes;
  const bool cpu = run.on_cpu();
  const index most_threads = cpu ? 1 : streaming_threads(run.profile());
  const index each = cpu ? 16 : 32 / bytes;
  const index part_size = rounded_up(std::max<index>(parts_in(size, 1024), cpu ? 1 << 16 : 1 << 12),
                                     most_threads * each);
  const index parts = parts_in(size, part_size);
  const auto totals = run.workspace(parts * bytes);

  const auto call_for = [&](bool adds_totals, index threads) {
    emitter functions(run);
    if (core.modulus != 0)
      functions.modulus(core.modulus);
    if (!adds_totals)
      functions.store(work);
    functions.operand("operand", *core.left, core.operand_type);
    kernel_call call(adds_totals ? "scan_totals" : "running_sums");
    functions.add_to(call.pass(*totals).pass(size).pass(part_size));
    define_numbers(call, core.operand_type);
    call.define("THREADS", threads)
        .define("EACH", each)
        .define("TOTALS", adds_totals ? 1 : 0)
        .define("INCLUSIVE", adds_totals || core.op == operation::inclusive_scan ? 1 : 0);
    call.include("ops/scan/scan.cl").over({adds_totals ? parts - 1 : parts, threads});
    return call;
  };
  if (parts > 1)
    run.launch_streaming([&](index threads) { return call_for(true, cpu ? 1 : threads); });
  run.launch_streaming([&](index threads) { return call_for(false, cpu ? 1 : threads); });
}

} // namespace tilia::detail
