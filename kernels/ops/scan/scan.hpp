#pragma once

#include "ir/step.hpp"
#include "runtime/execution.hpp"

namespace tilia::detail {

/// Queues a step whose core is a scan of a vector: one kernel, or two for a long one.
void scan_column(execution& run, const step& work);

} // namespace tilia::detail
