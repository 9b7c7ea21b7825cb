#pragma once

#include "codegen/emitter.hpp"

namespace tilia::detail {

/// A kernel that works in place on a matrix, which it reads by `entry(i, j)` and writes by `put`.
class in_place_kernel {
public:
  in_place_kernel(const char* name, const view& matrix);

  context& device() const { return *device_; }
  bool on_cpu() const { return device_->profile().type == device_type::cpu; }
  kernel_call& call() { return call_; }
  emitter& functions() { return functions_; }

  /// The files follow arithmetic.cl. The kernel's own arguments have been passed.
  void launch(std::initializer_list<std::string_view> files, launch_size size);

private:
  context* device_;
  view matrix_;
  emitter functions_;
  kernel_call call_;
};

/// The side of a square block that fits in a work-group's registers or local memory.
index block_side(const device_profile& device, element_type type);

} // namespace tilia::detail
