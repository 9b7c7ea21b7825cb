#include "gemm/nvidia/tensor.hpp"

#include "gemm/gpu/tiled.hpp"
#include "gemm/nvidia/scan.hpp"
#include "gemm/pack.hpp"
#include "gemm/tune.hpp"
#include "runtime/rounding.hpp"

#include <tilia/plan.hpp>

#include <algorithm>
#include <array>

namespace tilia::detail {
namespace {

constexpr index tile_columns = 128;
constexpr index chunk = 8;
constexpr index ring_bytes = 226 * 1024;

/// One multiply for tensor.cl.
struct encoding {
  std::string_view method; // as verdict.cl names it
  std::string_view narrow;
  std::string_view file;
  index pieces;
  index piece_bytes;
  index chunks; // in a stage
};

const encoding fp16x3{"FP16X3", "\"f16\"", "gemm/nvidia/split.cl", 2, 2, tune("HC", 8)};
const encoding bf16x6{"BF16X6", "\"bf16\"", "gemm/nvidia/split.cl", 3, 2, tune("BC", 4)};
const encoding float64{"PLAIN_FMA", "", "gemm/nvidia/double.cl", 1, 8, tune("DC", 2)};

struct packed_operands {
  std::shared_ptr<buffer> a;
  std::shared_ptr<buffer> b;
  packing a_format;
};

void launch_multiply(const product& work, const encoding& how, const packed_operands& packed,
                     std::initializer_list<const buffer*> findings) {
  const product_shape& shape = work.shape();
  const index tile_rows = packed.a_format.panel_rows;
  const index row_bytes = how.pieces * how.chunks * chunk * how.piece_bytes;
  kernel_call call("multiply_tensor");
  call.define("METHOD", how.method)
      .define("NARROW", how.narrow)
      .define("PIECES", how.pieces)
      .define("CHUNKS", how.chunks)
      .define("TILE_M", tile_rows)
      .define("TILE_N", tile_columns)
      .define("A_BYTES", tile_rows * row_bytes)
      .define("B_BYTES", tile_columns * row_bytes)
      .define("STAGES", ring_bytes / ((tile_rows + tile_columns) * row_bytes))
      .define("BAND", tune("BAND", 2048) / tile_rows)
      .define("REGS", tune("REGS", 1))
      .build_with("-cl-nv-maxrregcount=168") // setmaxnreg needs to know what it starts from
      .pass(*packed.a)
      .pass(*packed.b)
      .pass(shape.m)
      .pass(shape.n)
      .pass(padded_depth(work, packed.a_format) / (how.chunks * chunk));
  for (const buffer* finding : findings)
    call.pass(*finding);
  work.add_store(call, operands::packed);
  call.include("gemm/nvidia/verdict.cl").include("gemm/nvidia/ring.cl").include(how.file).include("gemm/nvidia/tensor.cl");
  const index tiles = parts_in(shape.m, tile_rows) * parts_in(shape.n, tile_columns);
  const auto units = static_cast<index>(work.device().profile().limits.compute_units);
  work.device().launch(call, {std::min(tiles, units), 384});
}

std::shared_ptr<buffer> pack_pieces(const product& work, side which, const packing& format,
                                    const scan_result& found) {
  auto packed = work.device().workspace(packed_count(work, which, format) * bf16x6.pieces * bf16x6.piece_bytes);
  kernel_call call("pack_split");
  call.define("FP16_CHUNKS", fp16x3.chunks)
      .define("BF16_CHUNKS", bf16x6.chunks)
      .include("gemm/nvidia/verdict.cl")
      .pass(*packed)
      .pass(*found.verdict)
      .pass(*found.exponents)
      .pass(which == side::a ? 0 : work.shape().m);
  launch_packing(work, which, format, call, "gemm/nvidia/pack_split.cl");
  return packed;
}

/// All three candidates are queued, and the two that the scan rules out return at once. So the host
/// never waits for the verdict.
void multiply_floats(const product& work) {
  const scan_result found = scan(work);
  const packing a_format{tune("TM", 128), chunk, 64};
  const packed_operands packed{pack_pieces(work, side::a, a_format, found),
                               pack_pieces(work, side::b, {tile_columns, chunk, 64}, found), a_format};
  launch_multiply(work, fp16x3, packed, {found.verdict.get(), found.exponents.get()});
  launch_multiply(work, bf16x6, packed, {found.verdict.get()});
  multiply_tiled_unless(work, *found.verdict);

  if (recording::current() != nullptr) {
    constexpr std::array<std::string_view, 3> names{"direct", "tensor fp16x3", "tensor bf16x6"};
    std::uint32_t method = 0;
    work.device().read(*found.verdict, 0, reinterpret_cast<std::byte*>(&method), sizeof method);
    record_method(names.at(method));
  }
}

void multiply_doubles(const product& work) {
  const packing format{tile_columns, chunk};
  launch_multiply(work, float64, {pack(work, side::a, format), pack(work, side::b, format), format}, {});
  record_method("tensor f64");
}

} // namespace

void multiply_on_tensor_cores(context& device, const step& work) {
  const product whole(device, work, false);
  if (whole.shape().number == element_type::float32)
    multiply_floats(whole);
  else
    multiply_doubles(whole);
}

} // namespace tilia::detail
