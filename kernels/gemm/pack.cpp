#include "gemm/pack.hpp"

#include "runtime/rounding.hpp"

#include <numeric>

namespace tilia::detail {

index padded_depth(const product& work, const packing& format) {
  return rounded_up(work.shape().k, std::lcm(format.block, format.stage));
}

index packed_count(const product& work, factor which, const packing& format) {
  return rounded_up(work.rows_of(which), format.panel_rows) * padded_depth(work, format);
}

void launch_packing(const product& work, factor which, const packing& format, kernel_call& call,
                    std::string_view file) {
  const index threads = format.block * format.block / 16;
  call.define("THREADS", threads)
      .define("BLOCK", format.block)
      .define("PANEL", format.panel_rows)
      .define("CHUNK", format.chunk)
      .pass(work.rows_of(which))
      .pass(work.shape().k)
      .pass(rounded_up(work.rows_of(which), format.panel_rows))
      .pass(padded_depth(work, format));
  work.add_operand(call.count_bytes(static_cast<std::size_t>(packed_count(work, which, format) *
                                                             work.number_bytes())),
                   which);
  work.device().launch(
      call.include("gemm/block.cl").include(file),
      {packed_count(work, which, format) / (format.block * format.block), threads});
}

std::shared_ptr<buffer> pack(const product& work, factor which, const packing& format) {
  auto packed = work.device().workspace(packed_count(work, which, format) * work.number_bytes());
  kernel_call call("pack");
  call.define("IN_FRAGMENTS", format.in_fragments ? 1 : 0);
  launch_packing(work, which, format, call.pass(*packed), "gemm/pack.cl");
  return packed;
}

} // namespace tilia::detail
