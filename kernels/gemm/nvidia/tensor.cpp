#include "gemm/nvidia/tensor.hpp"

#include "gemm/gpu/tiled.hpp"
#include "gemm/nvidia/scan.hpp"
#include "gemm/pack.hpp"
#include "runtime/rounding.hpp"

#include <tilia/plan.hpp>

#include <algorithm>
#include <array>

namespace tilia::detail {
namespace {

constexpr index tile_columns = 128;
constexpr index chunk = 8;
constexpr index ring_bytes = index{226} << 10;

/// One multiply for tensor.cl.
struct encoding {
  std::string_view name;
  std::string_view method; // as verdict.cl names it
  std::string_view narrow;
  std::string_view file;
  index pieces;
  index piece_bytes;
  index chunks; // in a stage
};

const encoding fp16x3{"fp16x3", "FP16X3", "\"f16\"", "gemm/nvidia/split.cl", 2, 2, 8};
const encoding bf16x6{"bf16x6", "BF16X6", "\"bf16\"", "gemm/nvidia/split.cl", 3, 2, 4};
const encoding float64{"f64", "UNSCANNED", "", "gemm/nvidia/double.cl", 1, 8, 2};
const encoding digits{"int8", "UNSCANNED", "", "gemm/nvidia/bytes.cl", 1, 4, 8};

struct packed_operands {
  std::shared_ptr<buffer> a;
  std::shared_ptr<buffer> b;
  packing a_format;
};

void launch_multiply(const product& work, const encoding& how, const packed_operands& packed,
                     std::initializer_list<const buffer*> findings) {
  const product_shape& shape = work.shape();
  const index tile_rows = packed.a_format.panel_rows;
  const index stage_depth = how.chunks * packed.a_format.chunk;
  const index row_bytes = how.pieces * stage_depth * how.piece_bytes;
  kernel_call call(std::string("multiply_").append(how.name));
  call.define("METHOD", how.method)
      .define("NARROW", how.narrow)
      .define("PIECES", how.pieces)
      .define("CHUNKS", how.chunks)
      .define("TILE_M", tile_rows)
      .define("TILE_N", tile_columns)
      .define("A_BYTES", tile_rows * row_bytes)
      .define("B_BYTES", tile_columns * row_bytes)
      .define("STAGES", ring_bytes / ((tile_rows + tile_columns) * row_bytes))
      .define("BAND", 2048 / tile_rows)
      .build_with(
          "-DINLINE_PTX -cl-nv-maxrregcount=168") // setmaxnreg needs to know what it starts from
      .pass(*packed.a)
      .pass(*packed.b)
      .pass(shape.m)
      .pass(shape.n)
      .pass(padded_depth(work, packed.a_format) / stage_depth);
  for (const buffer* finding : findings)
    call.pass(*finding);
  work.add_store(call, operands::packed);
  call.include("gemm/nvidia/verdict.cl").include("gemm/nvidia/ring.cl");
  if (&how != &float64)
    call.include("gemm/nvidia/wgmma.cl");
  call.include(how.file).include("gemm/nvidia/tensor.cl");
  const index tiles = parts_in(shape.m, tile_rows) * parts_in(shape.n, tile_columns);
  work.device().launch(call, {std::min(tiles, work.compute_units()), 384, shape.operations()});
}

std::shared_ptr<buffer> pack_pieces(const product& work, factor which, const packing& format,
                                    const scan_result& found) {
  auto packed = work.device().workspace(packed_count(work, which, format) * bf16x6.pieces *
                                        bf16x6.piece_bytes);
  kernel_call call("pack_split");
  call.define("FP16_CHUNKS", fp16x3.chunks)
      .define("BF16_CHUNKS", bf16x6.chunks)
      .include("gemm/nvidia/verdict.cl")
      .pass(*packed)
      .pass(*found.verdict)
      .pass(*found.scales)
      .pass(which == factor::a ? 0 : work.shape().m);
  launch_packing(work, which, format, call, "gemm/nvidia/pack_split.cl");
  return packed;
}

/// A tall tile moves less data for its work, and so draws less power, which is what limits the
/// rate. It is used where it leaves no more of the device idle, and its padding is slight.
index tile_rows_for(const product& work) {
  const product_shape& shape = work.shape();
  const auto time_with = [&](index rows) {
    return rows * parts_in(parts_in(shape.m, rows) * parts_in(shape.n, tile_columns),
                           work.compute_units());
  };
  const bool large = shape.number == element_type::four_digits
                         ? shape.m >= 1024 // bytes would wait for the cache
                         : std::min({shape.m, shape.n, shape.k}) >= 3000;
  return large && 20 * time_with(256) <= 21 * time_with(128) ? 256 : 128;
}

/// All three candidates are queued, and the two that the scan rules out return at once. So the host
/// never waits for the verdict.
void multiply_floats(const product& work) {
  const scan_result found = scan(work);
  const packing a_format{tile_rows_for(work), chunk, 64};
  // B comes first, because it was scanned last and some of it is still in cache.
  const auto b = pack_pieces(work, factor::b, {tile_columns, chunk, 64}, found);
  const packed_operands packed{pack_pieces(work, factor::a, a_format, found), b, a_format};
  launch_multiply(work, fp16x3, packed, {found.verdict.get(), found.scales.get()});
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
  const packing a_format{tile_columns, chunk, 32, true};
  launch_multiply(
      work, float64,
      {pack(work, factor::a, a_format), pack(work, factor::b, {tile_columns, chunk}), a_format},
      {});
  record_method("tensor f64");
}

void multiply_digits(const product& work) {
  const packing a_format{tile_rows_for(work), 4};
  launch_multiply(
      work, digits,
      {pack(work, factor::a, a_format), pack(work, factor::b, {tile_columns, 4}), a_format}, {});
  record_method("tensor");
}

} // namespace

void multiply_on_tensor_cores(context& device, const step& work) {
  const product whole(device, work, false);
  if (whole.shape().number == element_type::float32)
    multiply_floats(whole);
  else if (whole.shape().number == element_type::float64)
    multiply_doubles(whole);
  else
    multiply_digits(whole);
}

} // namespace tilia::detail
