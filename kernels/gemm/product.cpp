#include "gemm/product.hpp"

#include "formula/emitter.hpp"
#include "gemm/scratch.hpp"
#include "runtime/rounding.hpp"

#include <tilia/plan.hpp>

#include <algorithm>

namespace tilia::detail {
namespace {

step oriented(step work, bool along_rows) {
  if (work.core->op == operation::product && runs_along_rows(work.destination) != along_rows)
    transpose(work);
  return work;
}

element_type stored_type(const node& core) {
  const element_type left = core.left->values.type;
  const bool is_short = left == element_type::half || left == element_type::bfloat16;
  return is_short && core.right->values.type == left && core.operand_type == element_type::float32
             ? left
             : real_type(core.operand_type);
}

} // namespace

product_shape shape_of(const step& work) {
  const element_type type = work.core->operand_type;
  const extent size = work.core->values.size;
  const index members = members_of(*work.core);
  return {real_type(type),
          size.rows / members,
          size.columns * parts_of(type),
          work.core->left->values.size.columns * parts_of(type),
          work.core->op == operation::batch_product ? members : 0,
          stored_type(*work.core)};
}

product::product(context& device, step work, bool destination_along_rows)
    : device_(&device), work_(oriented(work, destination_along_rows)), shape_(shape_of(work_)),
      a_(work_.core->left), b_(work_.core->right) {
  transpose(*work_.core->right);
}

tuning product::tuned() const { return device_->tunings().get(facts(shape_.number).name); }

void product::add_operand(kernel_call& call, factor which) const {
  const element_type type = work_.core->values.type;
  emitter functions(*device_);
  functions.operand("operand", operand(which), type);
  functions.add_to(call);
  define_numbers(call, work_.core->values.type);
  // The two sides of a real product are alike, and share their programs.
  call.define("entry(i, l)", which == factor::b && parts_of(type) == 2
                                 ? "RIGHT_ENTRY(operand, i, l)"
                                 : "LEFT_ENTRY(operand, i, l)")
      .define("ALONG_DEPTH", runs_along_depth(which) ? 1 : 0)
      .include("gemm/product.cl");
}

void product::add_store(kernel_call& call, operands read, index lanes) const {
  emitter functions(*device_, lanes);
  functions.store(work_);
  if (read == operands::packed)
    functions.ahead("result", *work_.root, {work_.core});
  if (read == operands::direct) {
    functions.operand("a_operand", *a_, work_.core->values.type);
    functions.operand("b_operand", *b_, work_.core->values.type);
    call.define("A_ALONG_DEPTH", runs_along_depth(factor::a) ? 1 : 0)
        .define("B_ALONG_DEPTH", runs_along_depth(factor::b) ? 1 : 0);
  }
  functions.add_to(call);
  define_numbers(call, work_.core->values.type);
  const index digits = digits_in(shape_.number);
  call.define("BATCHED", shape_.members != 0 ? 1 : 0)
      .define("DIGITS", digits)
      .define("A_SIGNED", digits == 4 && is_signed(a_->values.type) ? 1 : 0);
  call.define("C_ALONG_ROWS", runs_along_rows(work_.destination) ? 1 : 0)
      .include("gemm/product.cl");
}

index product::most_depth_parts() const {
  if (shape_.members != 0)
    return 1;
  return std::max<index>(1,
                         workspace_allowance(shape_) / 2 / (shape_.m * shape_.n * number_bytes()));
}

void product::split_depth(index parts, const std::function<void(const product&)>& multiply) const {
  if (parts == 1) {
    multiply(*this);
    return;
  }
  const extent size = work_.destination.size;
  const scratch_matrix memory(*device_, work_.core->values.type, {parts * size.rows, size.columns});
  const view& sums = memory.entries();

  product partial = *this;
  partial.work_ = {sums, work_.core, work_.core};
  multiply(partial);

  constexpr index threads = 64;
  emitter functions(*device_);
  functions.store(work_);
  functions.operand("part", load_of(sums), sums.type);
  kernel_call call("add_parts");
  call.define("THREADS", threads).pass(size.rows).pass(size.columns).pass(parts);
  functions.add_to(call);
  define_numbers(call, work_.core->values.type);
  device_->launch(call.include("gemm/add_parts.cl"), {parts_in(count_of(size), threads), threads});
}

void record_method(std::string_view name) {
  if (plan* const recorded = recording::current())
    recorded->methods.emplace_back(name);
}

} // namespace tilia::detail
