#include "ops/sparse/times_dense_on_device.hpp"

#include "codegen/emitter.hpp"
#include "ops/sizing.hpp"
#include "ops/sparse/slices.hpp"
#include "runtime/rounding.hpp"

#include <algorithm>
#include <bit>

namespace tilia::detail {
namespace {

class segment_product {
public:
  segment_product(execution& run, const output& work, const sliced_values& sparse,
                  std::size_t number)
      : run_(&run), work_(&work), pattern_(&sparse.pattern->segments[number]),
        values_(&sparse.segments[number]), size_(work.destination.size) {}

  void queue(index first_row) {
    const index shift = pattern_->first_row - first_row;
    const index first_window = std::max<index>(-shift, 0) / window_rows;
    const index end = std::min(size_.rows - shift, pattern_->rows);
    if (end <= std::max<index>(-shift, 0))
      return;
    const std::shared_ptr<const buffer> partials =
        pattern_->chunks != 0 ? sum_long_rows() : nullptr;
    constexpr index slices_in_window = window_rows / slice_rows;
    const index first_slice = first_window * slices_in_window;
    const index end_slice = parts_in(end, window_rows) * slices_in_window;
    kernel_call call("sparse_product");
    for (const auto* part : {&pattern_->slices, &pattern_->steps, &pattern_->offsets,
                             &values_->starts, &values_->values})
      pass_array(call, **part);
    if (partials)
      call.pass({*pattern_->first_chunks, *run_}).pass(partials);
    else // null pointers, which take less of a launch's time than buffers
      call.pass_null().pass_null();
    for (const index number : {shift, first_slice, end_slice, size_.rows, size_.columns})
      call.pass(number);
    if (run_->on_cpu())
      finish_for_cpu(call, end_slice - first_slice);
    else
      finish_for_gpu(call, end_slice - first_slice);
    run_->launch(call);
  }

private:
  const node& dense() const { return work_->core->right(); }
  bool has_wide_rows() const { return size_.columns >= 4 && runs_along_rows(dense()); }

  void pass_array(kernel_call& call, storage& part) const {
    call.pass({part, *run_}).count_bytes(part.bytes());
  }

  void add_functions(kernel_call& call, emitter& functions) const {
    const element_type type = work_->core->values.type;
    functions.operand("dense", dense(), type);
    functions.add_to(call);
    define_numbers(call, type);
    call.define("stored", facts(values_->type).name)
        .define("COMPLEX_VALUES", parts_of(values_->type) - 1)
        .define("COMPLEX_DENSE", parts_of(dense().values.type) - 1)
        .include("ops/sparse/format.cl")
        .include("ops/sparse/slices.cl");
  }

  std::shared_ptr<const buffer> sum_long_rows() const {
    const index tasks = pattern_->chunks * size_.columns;
    auto partials = run_->workspace(tasks * facts(work_->core->values.type).bytes);
    const index threads = run_->on_cpu() ? 1 : least_streaming_threads;
    kernel_call call("sparse_long_rows");
    for (const auto* part : {&pattern_->chunk_starts, &pattern_->long_columns, &values_->values})
      pass_array(call, **part);
    const index team = run_->on_cpu() ? 1 : 32;
    call.pass(partials)
        .pass(size_.columns)
        .pass(tasks)
        .define("THREADS", threads)
        .define("TEAM", team);
    emitter functions(*run_);
    add_functions(call, functions);
    run_->launch(
        call.include("ops/sparse/long_rows.cl").over({parts_in(tasks * team, threads), threads}));
    return partials;
  }

  void finish_for_cpu(kernel_call& call, index slices) const {
    const index each = std::clamp<index>(slices / (8 * run_->compute_units()), 1, 256);
    emitter functions(*run_, has_wide_rows() ? vector_width_for(size_.columns, 16) : 1);
    functions.store(*work_);
    call.pass(each).define("ALONG_ROWS", has_wide_rows() ? 1 : 0);
    add_functions(call, functions);
    call.include("ops/sparse/cpu.cl").over({parts_in(slices, each), 1});
  }

  void finish_for_gpu(kernel_call& call, index slices) const {
    // A group keeps its place until its longest slice ends.
    const index threads =
        size_.columns > 1 ? streaming_threads(run_->profile()) : least_streaming_threads;
    const index own = size_.columns > 1 ? 4 : 1;
    const index across = has_wide_rows() ? std::min<index>(parts_in(size_.columns, own), 32) : 1;
    const int across_bits = std::bit_width(static_cast<std::size_t>(across - 1));
    // Slices of one batch gain nothing by it, and nor do floats on diagonals.
    const auto steps = static_cast<index>(pattern_->steps->bytes() / sizeof(step_header));
    const bool has_offsets = std::cmp_greater(pattern_->offsets->bytes(), steps * slice_rows / 2);
    const bool defers =
        own > 1 || has_offsets ||
        (steps > overread_steps * slices_in(pattern_->rows) && facts(values_->type).bytes > 4);
    emitter functions(*run_);
    functions.store(*work_);
    call.pass(across_bits)
        .define("THREADS", threads)
        .define("OWN", own)
        .define("DEFERS", defers ? 1 : 0)
        .define("STREAMS", !defers && run_->profile().compute_capability >= 70 ? 1 : 0)
        .define("BATCH", overread_steps / (own > 1 ? 2 : 1));
    add_functions(call, functions);
    call.include("ops/sparse/gpu.cl")
        .over({parts_in(slices * slice_rows, threads >> across_bits) *
                   parts_in(size_.columns, own << across_bits),
               threads});
  }

  execution* run_;
  const output* work_;
  const sliced_segment* pattern_;
  const segment_values* values_;
  extent size_;
};

} // namespace

void multiply_sparse(execution& run, const sparse_data& a, index first_row, const output& work) {
  const std::shared_ptr<const sliced_values> sparse = slices_of(run, a);
  if (sparse->segments.size() > 1) // which the device may not hold all at once
    run.spoil_recording();
  for (std::size_t number = 0; number < sparse->segments.size(); ++number)
    segment_product(run, work, *sparse, number).queue(first_row);
}

} // namespace tilia::detail
