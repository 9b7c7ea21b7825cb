#include "ops/gemm/nvidia/scan.hpp"

#include "runtime/rounding.hpp"

namespace tilia::detail {
namespace {

constexpr index scan_threads = 256;
constexpr index scanned_each = 32;
constexpr index verdict_bytes = 32;
constexpr index summary_bytes = 20;

struct summaries {
  std::shared_ptr<const buffer> memory;
  index segments;
  index groups;
};

summaries room_for(const product& work, factor which) {
  const index lanes = work.runs_along_depth(which) ? 32 : scan_threads / 32; // as in scan.cl
  const index rows = work.rows_of(which);
  const index segments = parts_in(work.shape().k, lanes * scanned_each);
  return {work.run().workspace(segments * rows * summary_bytes), segments,
          parts_in(rows, scan_threads / lanes) * segments};
}

void summarise(const product& work, const buffer& verdict, const summaries& a, const summaries& b) {
  kernel_call call("scan");
  call.define("THREADS", scan_threads).define("EACH", scanned_each);
  call.pass(verdict).pass(*a.memory).pass(*b.memory);
  for (const index size : {work.shape().m, work.shape().n, work.shape().k, a.groups})
    call.pass(size);
  work.add_to(call, product_part::operands);
  work.run().launch(call.include("ops/gemm/nvidia/verdict.cl")
                        .include("ops/gemm/nvidia/scan.cl")
                        .over({a.groups + b.groups, scan_threads}));
}

} // namespace

scan_result scan(const product& work) {
  const product_shape& shape = work.shape();
  scan_result result{work.run().workspace(verdict_bytes),
                     work.run().workspace((shape.m + shape.n) * 4),
                     work.run().workspace((shape.m + shape.n) * 8)};
  const summaries a = room_for(work, factor::a);
  const summaries b = room_for(work, factor::b);
  summarise(work, *result.verdict, a, b);
  constexpr index judges = 128;
  kernel_call call("judge");
  call.define("THREADS", judges)
      .include("ops/gemm/nvidia/verdict.cl")
      .include("ops/gemm/nvidia/judge.cl");
  call.pass(*result.verdict)
      .pass(*result.scales)
      .pass(*result.spans)
      .pass(*a.memory)
      .pass(*b.memory);
  for (const index size : {shape.m, shape.n, shape.k, a.segments, b.segments})
    call.pass(size);
  work.run().launch(call.over({parts_in(shape.m + shape.n, judges), judges}));
  return result;
}

} // namespace tilia::detail
