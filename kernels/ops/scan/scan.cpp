// The running sums of a vector.
#include "ops/scan/scan.hpp"

#include "codegen/emitter.hpp"
#include "host/arithmetic.hpp"
#include "runtime/rounding.hpp"

#include <tilia/detail/numbers.hpp>

#include <algorithm>
#include <utility>

namespace tilia::detail {

namespace {

/// One kernel, or two for a long vector.
void scan_column(execution& run, const output& work) {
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
    functions.operand("operand", core.left(), core.operand_type);
    kernel_call call(adds_totals ? "scan_totals" : "running_sums");
    functions.add_to(call.pass(*totals).pass(size).pass(part_size));
    define_numbers(call, core.operand_type);
    call.define("THREADS", threads)
        .define("EACH", each)
        .define("TOTALS", adds_totals ? 1 : 0)
        .define("INCLUSIVE", adds_totals || core.is(op::inclusive_scan) ? 1 : 0);
    call.include("codegen/total.cl")
        .include("ops/scan/scan.cl")
        .over({adds_totals ? parts - 1 : parts, threads});
    return call;
  };
  if (parts > 1)
    run.launch_streaming([&](index threads) { return call_for(true, cpu ? 1 : threads); });
  run.launch_streaming([&](index threads) { return call_for(false, cpu ? 1 : threads); });
}

class scan_core final : public core {
public:
  extent size_of(const operand_list& operands) const override { return operands[0].values.size; }
  axes axes_of(std::size_t /*operand*/) const override { return {axis::whole, axis::whole}; }

  double cost(const node& /*n*/) const override { return 3; }

  void evaluate(const node& n, const host_operands& in, std::byte* out) const override {
    with_arithmetic(n, [&](auto tag) {
      using T = decltype(tag)::type;
      T sum{};
      for (index i = 0; i < n.left().values.size.rows; ++i) {
        const T before = std::exchange(
            sum, static_cast<T>(wrapping(sum) + wrapping(reinterpret_cast<const T*>(in[0])[i])));
        reinterpret_cast<T*>(out)[i] = n.is(op::inclusive_scan) ? sum : before;
      }
    });
  }

  void launch(execution& run, step work) const override { scan_column(run, work.front()); }
};

constexpr scan_core scan_descriptor;

} // namespace

constexpr operation op::inclusive_scan{"a scan", same_type, nullptr, &scan_descriptor};
constexpr operation op::exclusive_scan{"a scan", same_type, nullptr, &scan_descriptor};

void scan_exclusively(execution& run, const view& counts, const view& sums) {
  node entries = load_of(counts);
  node scan = combined(op::exclusive_scan, {counts.type}, {entries});
  output work{sums, &scan, &scan};
  op::exclusive_scan.core->launch(run, work);
}

} // namespace tilia::detail
