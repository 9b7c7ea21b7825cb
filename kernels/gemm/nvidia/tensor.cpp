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

constexpr encoding fp16x3{"fp16x3", "FP16X3", "\"f16\"", "gemm/nvidia/split.cl", 2, 2, 8, {8, 2}};
constexpr encoding bf16x6{"bf16x6", "BF16X6", "\"bf16\"", "gemm/nvidia/split.cl", 3, 2, 8, {4, 2}};
// One piece needs a deep stage, or one warpgroup's additions would outlast the other's products.
constexpr encoding fp16{"fp16", "UNSCANNED", "\"f16\"", "gemm/nvidia/split.cl", 1, 2, 8, {12, 4}};
constexpr encoding bf16{"bf16", "UNSCANNED", "\"bf16\"", "gemm/nvidia/split.cl", 1, 2, 8, {12, 4}};
constexpr encoding float64{"f64", "UNSCANNED", "", "gemm/nvidia/double.cl", 1, 8, 8, {2, 0}};
constexpr encoding digits{"int8", "UNSCANNED", "", "gemm/nvidia/bytes.cl", 1, 4, 4, {8, 4}};

class tensor_product {
public:
  tensor_product(context& device, const step& work, product_method method)
      : work_(device, work, false), on_hopper_(method == product_method::tensor) {}

  void multiply() {
    const element_type stored = work_.shape().stored;
    if (stored == element_type::float32)
      multiply_split();
    else if (stored == element_type::float64)
      multiply_whole(float64, {tile_columns, float64.chunk, 32, true},
                     {tile_columns, float64.chunk});
    else if (stored == element_type::four_digits)
      multiply_whole(digits, {tile_rows(), digits.chunk}, {tile_columns, digits.chunk});
    else
      multiply_short(stored == element_type::half ? fp16 : bf16);
  }

private:
  index chunks_of(const encoding& how) const { return how.chunks.at(on_hopper_ ? 0 : 1); }
  void record(const encoding& how) const {
    record_method(std::string(on_hopper_ ? "tensor " : "mma ").append(how.name));
  }

  /// A tall tile moves less data for its work, and so draws less power, which is what limits the
  /// rate. It is used where it leaves no more of the device idle, and its padding is slight.
  index tile_rows() const {
    const product_shape& shape = work_.shape();
    const auto time_with = [&](index rows) {
      return rows * parts_in(parts_in(shape.m, rows) * parts_in(shape.n, tile_columns),
                             work_.compute_units());
    };
    const bool large = shape.stored != element_type::float32
                           ? shape.m >= 1024 // one piece would wait for the cache
                           : std::min({shape.m, shape.n, shape.k}) >= 3000;
    return on_hopper_ && large && 20 * time_with(256) <= 21 * time_with(128) ? 256 : 128;
  }

  void launch(const encoding& how, std::initializer_list<const buffer*> findings) const {
    const product_shape& shape = work_.shape();
    const index rows = a_format_.panel_rows;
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
        .define("TILE_N", tile_columns)
        .define("A_BYTES", rows * row_bytes)
        .define("B_BYTES", tile_columns * row_bytes)
        .define("STAGES", shared_bytes / ((rows + tile_columns) * row_bytes))
        .define("BAND", 2048 / rows)
        // setmaxnreg needs to know what it starts from; and two groups fit a multiprocessor.
        .build_with(on_hopper_ ? "-DINLINE_PTX -cl-nv-maxrregcount=168"
                               : "-DINLINE_PTX -cl-nv-maxrregcount=128")
        .pass(*a_)
        .pass(*b_)
        .pass(shape.m)
        .pass(shape.n)
        .pass(padded_depth(work_, a_format_) / stage_depth);
    for (const buffer* finding : findings)
      call.pass(*finding);
    work_.add_store(call, operands::packed);
    call.include("gemm/nvidia/verdict.cl")
        .include(on_hopper_ && &how != &float64 ? "gemm/nvidia/wgmma.cl" : "gemm/nvidia/warps.cl")
        .include("gemm/nvidia/store.cl");
    const index tiles = parts_in(shape.m, rows) * parts_in(shape.n, tile_columns);
    if (on_hopper_)
      work_.device().launch(call.include("gemm/nvidia/ring.cl")
                                .include(how.hopper_file)
                                .include("gemm/nvidia/tensor.cl"),
                            {std::min(tiles, work_.compute_units()), 384, shape.operations()});
    else
      work_.device().launch(call.include("gemm/nvidia/mma.cl"), {tiles, 256, shape.operations()});
  }

  /// Queues the packing of both operands into 16-bit pieces: those that `found` allows, or one.
  void pack_pieces(const encoding& most, const scan_result* found) {
    a_format_ = {tile_rows(), most.chunk, 64, false, chunks_of(most) * most.chunk};
    // B comes first, because it was scanned last and some of it is still in cache.
    for (const factor which : {factor::b, factor::a}) {
      packing format = a_format_;
      format.panel_rows = which == factor::a ? format.panel_rows : tile_columns;
      std::shared_ptr<buffer>& packed = which == factor::a ? a_ : b_;
      packed = work_.device().workspace(packed_count(work_, which, format) * most.pieces *
                                        most.piece_bytes);
      kernel_call call("pack_split");
      call.define("FP16_CHUNKS", chunks_of(fp16x3))
          .define("BF16_CHUNKS", chunks_of(bf16x6))
          .include("gemm/nvidia/verdict.cl")
          .pass(*packed);
      if (found != nullptr)
        call.pass(*found->verdict)
            .pass(*found->scales)
            .pass(which == factor::a ? 0 : work_.shape().m);
      else
        call.define("ONE_PIECE", &most == &fp16 ? "FP16X3" : "BF16X6");
      launch_packing(work_, which, format, call, "gemm/nvidia/pack_split.cl");
    }
  }

  /// All three candidates are queued, and the two that the scan rules out return at once. So the
  /// host never waits for the verdict.
  void multiply_split() {
    const scan_result found = scan(work_);
    pack_pieces(bf16x6, &found);
    launch(fp16x3, {found.verdict.get(), found.scales.get()});
    launch(bf16x6, {found.verdict.get()});
    multiply_tiled_unless(work_, *found.verdict);
    if (recording::current() == nullptr)
      return;
    std::uint32_t method = 0;
    work_.device().read(*found.verdict, 0, reinterpret_cast<std::byte*>(&method), sizeof method);
    if (method == 0)
      record_method("direct");
    else
      record(method == 1 ? fp16x3 : bf16x6);
  }

  /// The products of 16-bit numbers are exact, so they need no scan.
  void multiply_short(const encoding& how) {
    pack_pieces(how, nullptr);
    launch(how, {});
    record(how);
  }

  void multiply_whole(const encoding& how, const packing& a_format, const packing& b_format) {
    a_format_ = a_format;
    a_ = pack(work_, factor::a, a_format);
    b_ = pack(work_, factor::b, b_format);
    launch(how, {});
    record(how);
  }

  product work_;
  bool on_hopper_;
  packing a_format_{};
  std::shared_ptr<buffer> a_;
  std::shared_ptr<buffer> b_;
};

} // namespace

void multiply_on_tensor_cores(context& device, const step& work, product_method method) {
  tensor_product(device, work, method).multiply();
}

} // namespace tilia::detail
