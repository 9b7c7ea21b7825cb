// The two times when a driver cannot be used: in a forked child, and as the process exits.
// The BLAS library asks too.
#pragma once

#include <tilia/detail/export.hpp>

namespace tilia::detail {

/// Call this before loading a driver, and again once it has set itself up.
void watch_process();

/// Whether this process was forked from one that had loaded a driver, whose threads it lacks.
TILIA_API bool is_forked_child();

/// Throws `device_error` if it was.
void check_not_forked();

/// Whether static objects are being destroyed, among them those of the driver's compiler.
TILIA_API bool is_exiting();

/// Whether the driver's objects may still be released.
inline bool may_release() { return !is_exiting() && !is_forked_child(); }

} // namespace tilia::detail
