// The leaves of LU and QR: a few whole columns, in which every step needs a word from every row.
#pragma once

#include "runtime/execution.hpp"
#include "solvers/dense/operands.hpp"

#include <functional>
#include <memory>

namespace tilia::detail {

struct panel_kernel {
  const char* name;
  std::string_view file;
  /// A form of it that keeps its rows in registers, for groups that can wait, if there is one.
  std::string_view in_registers = {};
};

/// Queues panel kernels. Work-groups share out the rows, and reduce their partial results through
/// global memory. Where groups are known to be co-resident they spin-wait for each other, and a
/// panel is one launch. Elsewhere each step is a launch. See panel.cl.
class panel_runner {
public:
  panel_runner(execution& run, element_type type);

  /// The most columns in a panel.
  index width() const { return width_; }

  /// Runs steps 0 to `last_step`. `pass` gives the kernel's own arguments.
  void launch(const panel_kernel& forms, const view& panel, index last_step,
              const std::function<void(kernel_call&)>& pass);

  /// Throws `device_error` if a wait between work-groups gave up. To know, it may wait for the
  /// device.
  void check_waits();

private:
  execution* run_;
  index width_;
  bool groups_can_wait_;
  bool has_waited_ = false;
  std::shared_ptr<const buffer> partials_;
  index own_rows_ = 0;
  index next_tag_ = 1;
};

} // namespace tilia::detail
