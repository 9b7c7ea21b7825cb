// The Khronos bindings, with their status codes turned into Tilia's errors.
#pragma once

#include <CL/opencl.hpp>

#include <string_view>

namespace tilia::detail {

/// Throws `memory_error` or `device_error`, naming the call and the status, unless it succeeded.
void check(cl_int status, std::string_view call);

/// The same for a wait. A failure there is that of earlier work, which cannot be tried again with
/// less memory, so it is always a `device_error`.
void check_wait(cl_int status, std::string_view call);

} // namespace tilia::detail
