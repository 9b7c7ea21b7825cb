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

/// The side of the square blocks that a CPU's kernels take.
inline index cpu_block_side(element_type type) { return facts(type).bytes == 16 ? 16 : 32; }

} // namespace tilia::detail
