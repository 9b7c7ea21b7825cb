// What every back end shares: a product as two operands of (row, depth) and a store.
#pragma once

#include "formula/step.hpp"
#include "gemm/methods.hpp"
#include "runtime/context.hpp"

#include <functional>
#include <string_view>

namespace tilia::detail {

product_shape shape_of(const step& work);

enum class factor { a, b };

/// Which of a product's functions a kernel uses, beside its store.
enum class operands : bool { packed, direct };

class product {
public:
  /// Transposes the step if need be, so that its destination runs as the back end likes it.
  product(context& device, step work, bool destination_along_rows);

  context& device() const { return *device_; }
  const product_shape& shape() const { return shape_; }
  index number_bytes() const { return facts(shape_.number).bytes; }
  index compute_units() const {
    return static_cast<index>(device_->profile().limits.compute_units);
  }
  /// What the device was tuned to, for this type.
  tuning tuned() const;
  index rows_of(factor which) const { return which == factor::a ? shape_.m : shape_.n; }
  bool runs_along_depth(factor which) const { return runs_along_rows(operand(which)); }

  /// Gives a kernel `entry(i, l)` of one operand, and ALONG_DEPTH. See product.cl.
  void add_operand(kernel_call& call, factor which) const;

  /// Gives a kernel `epilogue_reads` and `store`; and `a_entry` and `b_entry` if it reads the
  /// operands.
  void add_store(kernel_call& call, operands read, index lanes = 1) const;

  /// Runs `multiply`, which cuts k into `parts` and stores part p of row i as row p·m + i. If there
  /// are several, it is given a store into workspace, and they are then added up in order.
  void split_depth(index parts, const std::function<void(const product&)>& multiply) const;

  /// The most parts whose sums fit in half of the workspace allowance.
  index most_depth_parts() const;

private:
  const node& operand(factor which) const { return which == factor::a ? *a_ : *b_; }

  context* device_;
  step work_;
  product_shape shape_{};
  const node* a_;
  const node* b_; // transposed
};

/// Adds the name of a method to the plan that is being recorded, if one is.
void record_method(std::string_view name);

} // namespace tilia::detail
