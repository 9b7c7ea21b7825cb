#include "ops/scan/scan.hpp"

#include "codegen/emitter.hpp"
#include "runtime/rounding.hpp"
#include "runtime/work_groups.hpp"

#include <algorithm>

namespace tilia::detail {

void scan_column(context& device, const step& work) {
  const device_profile& profile = device.profile();
  const node& core = *work.core;
  const index size = core.values.size.rows;
  const index bytes = facts(core.operand_type).bytes;
  const bool cpu = profile.type == device_type::cpu;
  const index threads = cpu ? 1 : streaming_threads(profile);
  const index each = cpu ? 16 : 32 / bytes;
  const index part_size =
      rounded_up(std::max<index>(parts_in(size, 1024), cpu ? 1 << 16 : 1 << 12), threads * each);
  const index parts = parts_in(size, part_size);
  const auto totals = device.workspace(parts * bytes);

  for (const bool adds_totals : {true, false}) {
    if (adds_totals && parts == 1)
      continue;
    emitter functions(device);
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
    device.launch(call.include("ops/scan/scan.cl"), {adds_totals ? parts - 1 : parts, threads});
  }
}

} // namespace tilia::detail
