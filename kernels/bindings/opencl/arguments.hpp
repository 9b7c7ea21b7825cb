#pragma once

#include "runtime/opencl.hpp"

#include <tilia/opencl.hpp>

namespace tilia::detail {

/// Throws `device_error` if a kernel would take the bytes of an argument for another type. It can
/// tell only for OpenCL's own types, in a program that was built with -cl-kernel-arg-info.
void check_type(const cl::Kernel& kernel, cl_uint position, const kernel_argument& argument);

} // namespace tilia::detail
