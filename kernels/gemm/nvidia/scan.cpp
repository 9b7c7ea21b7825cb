#include "gemm/nvidia/scan.hpp"

#include "runtime/rounding.hpp"

namespace tilia::detail {
namespace {

constexpr index threads = 256;
constexpr index entries_each = 32;
constexpr index verdict_bytes = 24;
constexpr index summary_bytes = 20;

struct summaries {
  std::shared_ptr<buffer> memory;
  index segments;
};

summaries summarise(const product& work, factor which, const buffer& verdict) {
  // Either way, a warp reads 32 neighbours.
  const index lanes = work.runs_along_depth(which) ? 32 : threads / 32;
  const index rows = work.rows_of(which);
  const index segments = parts_in(work.shape().k, lanes * entries_each);
  auto memory = work.device().workspace(segments * rows * summary_bytes);
  kernel_call call("scan");
  call.define("THREADS", threads).define("LANES", lanes).define("EACH", entries_each);
  work.add_operand(call.pass(verdict).pass(*memory).pass(rows).pass(work.shape().k), which);
  work.device().launch(call.include("gemm/nvidia/verdict.cl").include("gemm/nvidia/scan.cl"),
                       {parts_in(rows, threads / lanes) * segments, threads});
  return {std::move(memory), segments};
}

} // namespace

scan_result scan(const product& work) {
  const product_shape& shape = work.shape();
  scan_result result{work.device().workspace(verdict_bytes),
                     work.device().workspace((shape.m + shape.n) * 4)};
  const summaries a = summarise(work, factor::a, *result.verdict);
  const summaries b = summarise(work, factor::b, *result.verdict);
  constexpr index judges = 64;
  kernel_call call("judge");
  call.define("THREADS", judges).include("gemm/nvidia/verdict.cl").include("gemm/nvidia/judge.cl");
  call.pass(*result.verdict).pass(*result.scales).pass(*a.memory).pass(*b.memory);
  for (const index size : {shape.m, shape.n, shape.k, a.segments, b.segments})
    call.pass(size);
  work.device().launch(call, {parts_in(shape.m + shape.n, judges), judges});
  return result;
}

} // namespace tilia::detail
