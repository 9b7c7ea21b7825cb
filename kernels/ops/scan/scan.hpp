#pragma once

#include "ir/step.hpp"
#include "runtime/context.hpp"

namespace tilia::detail {

/// Queues a step whose core is a scan of a vector: one kernel, or two for a long one.
void scan_column(context& device, const step& work);

} // namespace tilia::detail
