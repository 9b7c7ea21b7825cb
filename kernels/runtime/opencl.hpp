// The Khronos bindings, with their status codes turned into Tilia's errors.
#pragma once

#include <CL/opencl.hpp>

#include <string>
#include <string_view>

namespace tilia::detail {

/// Throws `memory_error` or `device_error`, naming the call and the status, unless it succeeded.
void check(cl_int status, std::string_view call);

/// The message of such an error.
std::string failure_text(cl_int status, std::string_view call);

} // namespace tilia::detail
