#include "ops/gemm/nvidia/tensor.hpp"

#include "ops/gemm/gpu/tiled.hpp"
#include "ops/gemm/nvidia/scan.hpp"
#include "ops/gemm/nvidia/tile_height.hpp"
#include "ops/gemm/pack.hpp"
#include "runtime/rounding.hpp"

#include <tilia/error.hpp>

#include <algorithm>
#include <array>
#include <optional>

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

const encoding& unscanned_encoding(element_type stored) {
  switch (stored) {
  case element_type::float64:
    return float64;
  case element_type::four_digits:
    return int8_words;
  case element_type::half:
    return fp16;
  default:
    return bf16;
  }
}

class tensor_product {
public:
  /// It stores each part of the depth as `product::with_split_k` asks.
  tensor_product(const product& work, product_method method, const tensor_tile& chosen)
      : work_(work), on_hopper_(method == product_method::tensor),
        tile_{chosen.rows, tensor_tile_columns}, part_depth_(chosen.part_depth) {}

  void multiply() {
    const element_type stored = work_.shape().stored;
    if (stored == element_type::float32) {
      multiply_split();
      return;
    }
    const encoding& how = unscanned_encoding(stored);
    if (how.narrow.empty())
      packed_ = pack(work_, {tile_, how.chunk, 32, &how == &float64});
    else
      pack_pieces(how); // the products of 16-bit numbers are exact, so they need no scan
    launch(how);
    record(how);
  }

private:
  void record(const encoding& how) const {
    work_.run().options().record_method(
        std::string(on_hopper_ ? "tensor " : "mma ").append(how.name));
  }

  index chunks_of(const encoding& how) const { return how.chunks.at(on_hopper_ ? 0 : 1); }

  kernel_call call_for(const encoding& how, index first_tile) const {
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
        .pass(packed_.depth / stage_depth)
        .pass(shape.triangle.first)
        .pass(shape.triangle.down);
    if (on_hopper_)
      call.pass((part_depth_ < shape.k ? part_depth_ : packed_.depth) / stage_depth)
          .pass({work_.run().device().group_counters(), work_.run()});
    else
      call.pass(first_tile);
    if (found_)
      call.pass(found_->verdict).pass(found_->scales).pass(found_->spans);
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

  void launch(const encoding& how) const {
    const product_shape& shape = work_.shape();
    const index tiles = parts_in(shape.m, tile_.rows) * parts_in(shape.n, tile_.columns);
    const auto run_of = [&](index first, index count) {
      kernel_call call = call_for(how, first);
      const double share = static_cast<double>(count) / static_cast<double>(tiles);
      call.over({on_hopper_
                     ? std::min(count * parts_in(shape.k, part_depth_), work_.run().compute_units())
                     : count,
                 on_hopper_ ? 384 : 256, share * shape.operations()});
      return call;
    };
    if (on_hopper_)
      work_.run().launch(run_of(0, tiles));
    else if (!work_.launch_in_runs(tiles, count_of(tile_) * shape.k, index{1} << 33, run_of))
      throw device_error("prod: the device refuses groups of 256 for its tensor cores");
  }

  /// Queues the packing of both operands into 16-bit pieces: those that the scan allows, or one.
  void pack_pieces(const encoding& most) {
    kernel_call call("pack_split");
    call.define("FP16_CHUNKS", chunks_of(fp16x3))
        .define("BF16_CHUNKS", chunks_of(bf16x6))
        .include("ops/gemm/nvidia/verdict.cl");
    if (found_)
      call.pass(found_->verdict).pass(found_->scales).pass(found_->spans);
    else
      call.define("ONE_PIECE", &most == &fp16 ? "FP16X3" : "BF16X6");
    const packing format{tile_, most.chunk, 64, false, chunks_of(most) * most.chunk};
    packed_ = pack_by(call, "ops/gemm/nvidia/pack_split.cl", work_, format,
                      most.pieces * most.piece_bytes);
  }

  /// Waits for the verdict. Null stands for the portable kernel.
  const encoding* chosen_split() const {
    work_.run().spoil_recording();
    std::uint32_t method = 0;
    work_.run().device().read(*found_.value().verdict, 0, reinterpret_cast<std::byte*>(&method),
                              sizeof method);
    return std::array<const encoding*, 3>{nullptr, &fp16x3, &bf16x6}.at(method);
  }

  void launch_split(const encoding* how) const {
    how != nullptr ? launch(*how)
                   : multiply_tiled_unless(work_, *found_.value().verdict, part_depth_);
  }

  /// A device's first products wait for the verdict, and so build only the kernel that it names.
  /// Later ones queue all three candidates, of which two return at once, so that the host need not
  /// wait.
  void multiply_split() {
    constexpr std::uint64_t most_waits = 256; // which cost a hundredth of a build
    execution& run = work_.run();
    found_.emplace(scan(work_));
    pack_pieces(bf16x6);
    if (run.device().count_scan() <= most_waits)
      launch_split(chosen_split());
    else
      run.launch_together([&] {
        for (const encoding* how : std::array<const encoding*, 3>{&fp16x3, &bf16x6, nullptr})
          launch_split(how);
      });
    if (run.options().recorded == nullptr)
      return;
    const encoding* const how = chosen_split();
    how != nullptr ? record(*how) : run.options().record_method("direct");
  }

  product work_;
  bool on_hopper_;
  extent tile_;
  index part_depth_;
  std::optional<scan_result> found_;
  packed_operands packed_{};
};

} // namespace

void multiply_on_tensor_cores(execution& run, const output& work, product_method method) {
  const product whole(run, work, false);
  const tensor_tile chosen = tensor_tile_for(run.profile(), whole.shape(), method);
  whole.with_split_k(parts_in(whole.shape().k, chosen.part_depth), [&](const product& part) {
    tensor_product(part, method, chosen).multiply();
    return true;
  });
}

} // namespace tilia::detail
