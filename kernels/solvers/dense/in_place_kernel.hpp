#pragma once

#include "codegen/emitter.hpp"

namespace tilia::detail {

/// A kernel that works in place on a matrix, which it reads by `entry(i, j)` and writes by
/// `entry_put`.
class in_place_kernel {
public:
  in_place_kernel(const execution& run, const char* name, const view& matrix);

  kernel_call& call() { return call_; }
  emitter& functions() { return functions_; }

  /// Ends the call, whose own arguments have been passed. The files follow arithmetic.cl.
  kernel_call ended(std::initializer_list<std::string_view> files, launch_size size);

private:
  view matrix_;
  emitter functions_;
  kernel_call call_;
};

/// The side of a square block that fits in a work-group's registers or local memory.
index block_side(const device_profile& device, element_type type);

} // namespace tilia::detail
