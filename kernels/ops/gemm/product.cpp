#include "ops/gemm/product.hpp"

#include "codegen/emitter.hpp"
#include "ops/scratch.hpp"
#include "runtime/rounding.hpp"

#include <algorithm>
#include <cstdlib>

namespace tilia::detail {
namespace {

output oriented(output work, bool along_rows) {
  if (runs_along_rows(work.destination) != along_rows)
    transpose(work);
  return work;
}

element_type stored_type(const node& core) {
  const element_type left = core.left().values.type;
  const bool is_short = left == element_type::half || left == element_type::bfloat16;
  return is_short && core.right().values.type == left && core.operand_type == element_type::float32
             ? left
             : real_type(core.operand_type);
}

affine_form triangle_of(const view& destination) {
  const affine_form& form = destination.structure;
  return std::abs(form.down) == 1 && form.across == -form.down && form.member == 0 ? form : general;
}

} // namespace

product_shape shape_of(const output& work) {
  const element_type type = work.core->operand_type;
  const extent size = work.core->values.size;
  return {real_type(type),
          size.rows,
          size.columns * parts_of(type),
          work.core->left().values.size.columns * parts_of(type),
          work.core->values.batch.count,
          stored_type(*work.core),
          is_batch(*work.core),
          triangle_of(work.destination)};
}

product::product(execution& run, output work, bool destination_along_rows)
    : run_(&run), work_(oriented(work, destination_along_rows)), shape_(shape_of(work_)),
      a_(&work_.core->left()), b_(&work_.core->right()) {
  transpose(work_.core->right());
}

tuning product::tuned() const { return run_->device().tunings().get(facts(shape_.number).name); }

void product::add_to(kernel_call& call, product_part used, index lanes) const {
  emitter functions(*run_, lanes);
  if (used != product_part::operands)
    functions.store(work_);
  if (used != product_part::store) {
    functions.operand("a_operand", *a_, work_.core->values.type);
    functions.operand("b_operand", *b_, work_.core->values.type);
    call.define("A_ALONG_DEPTH", runs_along_depth(factor::a) ? 1 : 0)
        .define("B_ALONG_DEPTH", runs_along_depth(factor::b) ? 1 : 0);
  }
  functions.add_to(call);
  define_numbers(call, work_.core->values.type);
  const index digits = digits_in(shape_.number);
  call.define("DIGITS", digits)
      .define("A_SIGNED", digits == 4 && is_signed(a_->values.type) ? 1 : 0);
  call.define("C_ALONG_ROWS", runs_along_rows(work_.destination) ? 1 : 0)
      .include("ops/gemm/product.cl");
}

bool product::with_split_k(index parts, const std::function<bool(const product&)>& multiply) const {
  if (parts == 1)
    return multiply(*this);
  const extent size = work_.destination.size;
  const bool along_rows = runs_along_rows(work_.destination);
  const scratch_matrix memory(*run_, work_.core->values.type, {parts * size.rows, size.columns},
                              along_rows);
  const view& sums = memory.entries();

  product partial = *this;
  partial.work_ = {sums, work_.core, work_.core};
  if (!multiply(partial))
    return false;

  run_->launch_streaming([&](index threads) {
    emitter functions(*run_);
    functions.store(work_);
    functions.operand("part", load_of(sums), sums.type);
    kernel_call call("add_parts");
    call.define("THREADS", threads)
        .define("ALONG_ROWS", along_rows ? 1 : 0)
        .define("BATCH", parts <= 4 ? 4 : 16)
        .pass(size.rows)
        .pass(size.columns)
        .pass(parts);
    functions.add_to(call);
    define_numbers(call, work_.core->values.type);
    call.include("ops/gemm/add_parts.cl").over({parts_in(count_of(size), threads), threads});
    return call;
  });
  return true;
}

bool product::launch_in_runs(index tasks, index each_task, index most_each,
                             const std::function<kernel_call(index, index)>& call_for) const {
  const index length = std::max<index>(most_each / each_task / 4, 1) * 4 * run_->compute_units();
  if (!run_->try_launch(call_for(0, std::min(length, tasks))))
    return false;
  for (index first = length; first < tasks; first += length)
    run_->launch(call_for(first, std::min(length, tasks - first)));
  return true;
}

} // namespace tilia::detail
