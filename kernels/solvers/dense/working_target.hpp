#pragma once

#include "solvers/dense/milestones.hpp"
#include "solvers/dense/operands.hpp"

#include <optional>

namespace tilia::detail {

/// One call of a factorization or a solve. It picks the host or the target's device, and copies
/// what kernels cannot use as it is: the user's own memory, and operands that are formulas.
class working_target {
public:
  /// `work` is about the number of multiplications. `source` is what `read` will be given. Without
  /// one, size alone picks the host, so that a small matrix has the same pivots wherever it is.
  working_target(const char* function, const target& written, double work,
                 const node* source = nullptr);

  bool on_host() const { return !run_; }
  /// The thread's options, with the target's device.
  const run_options& options() const { return options_; }
  /// The work on the device, of which there is none if `on_host()`.
  execution& run() { return *run_; }
  const view& entries() const { return entries_; }

  /// The value of an expression, in the target's type and apart from it.
  operand read(node& source);

  /// Calls `factor` with the milestones of the work on the device. A cancellation leaves the target
  /// half done, unless that was copied.
  void run_watched(const std::function<void(const milestones&)>& factor);

  /// Brings the result to the target, if it was copied.
  void deliver();

private:
  void check_room(const node* source) const;

  target written_;
  double work_;
  run_options options_ = thread_options();
  std::optional<execution> run_;
  view entries_;
  handle copy_;
  handle operand_copy_;
};

} // namespace tilia::detail
