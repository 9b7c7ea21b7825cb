// What every back end shares: a product as two operands of (row, depth) and a store.
#pragma once

#include "ir/step.hpp"
#include "ops/gemm/methods.hpp"
#include "runtime/context.hpp"

#include <functional>
#include <string_view>

namespace tilia::detail {

product_shape shape_of(const step& work);

enum class factor { a, b };

/// Which of a product's functions a kernel uses. See product.cl.
enum class product_part { operands, store, both };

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

  /// Gives a kernel `a_entry` and `b_entry` for the operands; `epilogue_reads` and `store` for the
  /// store.
  void add_to(kernel_call& call, product_part used, index lanes = 1) const;

  /// Runs `multiply`, which cuts k into `parts` and stores part p of row i as row p·m + i. If there
  /// are several, it is given a store into workspace, and they are then added up in order.
  void with_split_k(index parts, const std::function<void(const product&)>& multiply) const;

  /// Calls `launch(first, count)` for runs of `tasks`, each of so many multiply-adds. No compute
  /// unit gets much more than `most_each` at a time: desktop drivers reset a GPU whose kernel takes
  /// seconds.
  void launch_in_runs(index tasks, index each_task, index most_each,
                      const std::function<void(index, index)>& launch) const;

private:
  const node& operand(factor which) const { return which == factor::a ? *a_ : *b_; }

  context* device_;
  step work_;
  product_shape shape_{};
  const node* a_;
  const node* b_; // transposed
};

/// For launches after one that may have stored: their failures become plain `device_error`s, so
/// that the step is not tried again.
void without_retry(const std::function<void()>& queue);

/// Adds the name of a method to the plan that is being recorded, if one is.
void record_method(std::string_view name);

} // namespace tilia::detail
