#include "ops/gemm/nvidia/tensor.hpp"

#include "ops/gemm/gpu/tiled.hpp"
#include "ops/gemm/nvidia/scan.hpp"
#include "ops/gemm/nvidia/tile_height.hpp"
#include "ops/gemm/pack.hpp"
#include "runtime/rounding.hpp"

#include <tilia/error.hpp>

#include <algorithm>
#include <array>

namespace tilia::detail {
namespace {

/// What the tensor cores multiply.
struct encoding {
  std::string_view name;
  std::string_view method; // as verdict.cl names it
  std::string_view narrow;
  std::string_view hopper_file;
  index pieces;
  index piece_bytes;
  index chunk; // numbers
  /// The chunks in a stage on Hopper, and on mma.sync.
  std::array<index, 2> chunks;
};

constexpr encoding fp16x3{"fp16x3", "FP16X3", "\"f16\"", "ops/gemm/nvidia/split.cl",
                          2,        2,        8,         {8, 2}};
constexpr encoding bf16x6{"bf16x6", "BF16X6", "\"bf16\"", "ops/gemm/nvidia/split.cl",
                          3,        2,        8,          {4, 2}};
// One piece needs a deep stage, or one warpgroup's additions would outlast the other's products.
constexpr encoding fp16{"fp16", "UNSCANNED", "\"f16\"", "ops/gemm/nvidia/split.cl",
                        1,      2,           8,         {12, 4}};
constexpr encoding bf16{"bf16", "UNSCANNED", "\"bf16\"", "ops/gemm/nvidia/split.cl",
                        1,      2,           8,          {12, 4}};
constexpr encoding float64{"f64", "UNSCANNED", "", "ops/gemm/nvidia/double.cl", 1, 8, 8, {2, 0}};
constexpr encoding int8_words{"int8", "UNSCANNED", "", "ops/gemm/nvidia/bytes.cl", 1, 4, 4, {8, 4}};

class tensor_product {
public:
  tensor_product(execution& run, const output& work, product_method method)
      : work_(run, work, false), on_hopper_(method == product_method::tensor),
        tile_{tensor_tile_for(run.profile(), work_.shape(), method).rows, tensor_tile_columns} {}

  void multiply() {
    const element_type stored = work_.shape().stored;
    if (stored == element_type::float32)
      multiply_split();
    else if (stored == element_type::float64)
      multiply_whole(float64);
    else if (stored == element_type::four_digits)
      multiply_whole(int8_words);
    else
      multiply_short(stored == element_type::half ? fp16 : bf16);
  }

private:
  index chunks_of(const encoding& how) const { return how.chunks.at(on_hopper_ ? 0 : 1); }
  void record(const encoding& how) const {
    work_.run().options().record_method(
        std::string(on_hopper_ ? "tensor " : "mma ").append(how.name));
  }

  kernel_call call_for(const encoding& how, std::initializer_list<const buffer*> findings,
                       index first_tile) const {
    const product_shape& shape = work_.shape();
    const index rows = tile_.rows;
    const index stage_depth = chunks_of(how) * how.chunk;
    const index row_bytes = how.pieces * stage_depth * how.piece_bytes;
    const index shared_bytes = (on_hopper_ ? 226 : 48) << 10;
    kernel_call call(std::string("multiply_").append(how.name));
    call.define("METHOD", how.method)
        .define("NARROW", how.narrow)
        .define("DOUBLES", &how == &float64 ? 1 : 0)
        .define("PIECES", how.pieces)
        .define("CHUNKS", chunks_of(how))
        .define("TILE_M", rows)
        .define("TILE_N", tile_.columns)
        .define("A_BYTES", rows * row_bytes)
        .define("B_BYTES", tile_.columns * row_bytes)
        .define("STAGES", shared_bytes / ((rows + tile_.columns) * row_bytes))
        .define("BAND", 2048 / rows)
        // setmaxnreg needs to know what it starts from; and two groups fit a multiprocessor.
        .build_with(on_hopper_ ? "-DINLINE_PTX -cl-nv-maxrregcount=168"
                               : "-DINLINE_PTX -cl-nv-maxrregcount=128")
        .pass(*packed_.a)
        .pass(*packed_.b)
        .pass(shape.m)
        .pass(shape.n)
        .pass(packed_.depth / stage_depth);
    if (!on_hopper_)
      call.pass(first_tile);
    for (const buffer* finding : findings)
      call.pass(*finding);
    work_.add_to(call, product_part::store);
    call.include("ops/gemm/nvidia/verdict.cl")
        .include(on_hopper_ && &how != &float64 ? "ops/gemm/nvidia/wgmma.cl"
                                                : "ops/gemm/nvidia/warps.cl")
        .include("ops/gemm/nvidia/store.cl");
    if (on_hopper_)
      call.include("ops/gemm/nvidia/ring.cl").include(how.hopper_file);
    call.include(on_hopper_ ? "ops/gemm/nvidia/tensor.cl" : "ops/gemm/nvidia/mma.cl");
    return call;
  }

  /// `build_rest` builds the kernels that will follow, which must not fail to once this has stored.
  void launch(const encoding& how, std::initializer_list<const buffer*> findings,
              const std::function<void()>& build_rest = {}) const {
    const product_shape& shape = work_.shape();
    const index tiles = parts_in(shape.m, tile_.rows) * parts_in(shape.n, tile_.columns);
    const auto run_of = [&](index first, index count) {
      kernel_call call = call_for(how, findings, first);
      if (build_rest)
        work_.run().device().build_once(call, {shape.m, shape.n, shape.k}, build_rest);
      const double share = static_cast<double>(count) / static_cast<double>(tiles);
      call.over({on_hopper_ ? std::min(count, work_.run().compute_units()) : count,
                 on_hopper_ ? 384 : 256, share * shape.operations()});
      return call;
    };
    if (on_hopper_)
      work_.run().launch(run_of(0, tiles));
    else if (!work_.launch_in_runs(tiles, count_of(tile_) * shape.k, index{1} << 33, run_of))
      throw device_error("prod: the device refuses groups of 256 for its tensor cores");
  }

  /// Queues the packing of both operands into 16-bit pieces: those that `found` allows, or one.
  void pack_pieces(const encoding& most, const scan_result* found) {
    kernel_call call("pack_split");
    call.define("FP16_CHUNKS", chunks_of(fp16x3))
        .define("BF16_CHUNKS", chunks_of(bf16x6))
        .include("ops/gemm/nvidia/verdict.cl");
    if (found != nullptr)
      call.pass(*found->verdict).pass(*found->scales);
    else
      call.define("ONE_PIECE", &most == &fp16 ? "FP16X3" : "BF16X6");
    const packing format{tile_, most.chunk, 64, false, chunks_of(most) * most.chunk};
    packed_ = pack_by(call, "ops/gemm/nvidia/pack_split.cl", work_, format,
                      most.pieces * most.piece_bytes);
  }

  /// All three candidates are queued, and the two that the scan rules out return at once. So the
  /// host never waits for the verdict.
  void multiply_split() {
    const scan_result found = scan(work_);
    pack_pieces(bf16x6, &found);
    launch(fp16x3, {found.verdict.get(), found.scales.get()}, [&] {
      work_.run().build(call_for(bf16x6, {found.verdict.get()}, 0));
      build_tiled_unless(work_, *found.verdict);
    });
    launch(bf16x6, {found.verdict.get()});
    multiply_tiled_unless(work_, *found.verdict);
    if (work_.run().options().recorded == nullptr)
      return;
    std::uint32_t method = 0;
    work_.run().device().read(*found.verdict, 0, reinterpret_cast<std::byte*>(&method),
                              sizeof method);
    if (method == 0)
      work_.run().options().record_method("direct");
    else
      record(method == 1 ? fp16x3 : bf16x6);
  }

  /// The products of 16-bit numbers are exact, so they need no scan.
  void multiply_short(const encoding& how) {
    pack_pieces(how, nullptr);
    launch(how, {});
    record(how);
  }

  void multiply_whole(const encoding& how) {
    packed_ = pack(work_, {tile_, how.chunk, 32, &how == &float64});
    launch(how, {});
    record(how);
  }

  product work_;
  bool on_hopper_;
  extent tile_;
  packed_operands packed_{};
};

} // namespace

void multiply_on_tensor_cores(execution& run, const output& work, product_method method) {
  tensor_product(run, work, method).multiply();
}

} // namespace tilia::detail
