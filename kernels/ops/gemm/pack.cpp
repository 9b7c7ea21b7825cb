#include "ops/gemm/pack.hpp"

#include "runtime/rounding.hpp"

#include <numeric>

namespace tilia::detail {

packed_operands pack_by(kernel_call& call, std::string_view file, const product& work,
                        const packing& format, index bytes_each) {
  const product_shape& shape = work.shape();
  const index depth = rounded_up(shape.k, std::lcm(format.block, format.stage));
  const index in_a = rounded_up(shape.m, format.tile.rows) * depth;
  const index in_b = rounded_up(shape.n, format.tile.columns) * depth;
  packed_operands packed{work.run().workspace(in_a * bytes_each),
                         work.run().workspace(in_b * bytes_each), depth};
  const index threads = format.block * format.block / 16;
  call.define("THREADS", threads)
      .define("BLOCK", format.block)
      .define("A_PANEL", format.tile.rows)
      .define("B_PANEL", format.tile.columns)
      .define("CHUNK", format.chunk)
      .pass(*packed.a)
      .pass(*packed.b)
      .count_bytes(static_cast<std::size_t>((in_a + in_b) * work.number_bytes()));
  for (const index size : {shape.m, shape.n, shape.k, depth})
    call.pass(size);
  work.add_to(call, product_part::operands);
  work.run().launch(call.include("ops/gemm/block.cl")
                        .include(file)
                        .over({(in_a + in_b) / (format.block * format.block), threads}));
  return packed;
}

packed_operands pack(const product& work, const packing& format) {
  kernel_call call("pack");
  call.define("A_IN_FRAGMENTS", format.a_in_fragments ? 1 : 0);
  return pack_by(call, "ops/gemm/pack.cl", work, format, work.number_bytes());
}

} // namespace tilia::detail
