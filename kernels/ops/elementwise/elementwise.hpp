#pragma once

#include "ir/step.hpp"
#include "runtime/context.hpp"

namespace tilia::detail {

/// Queues a step that has no core, as one kernel.
void assign_elementwise(context& device, step work);

} // namespace tilia::detail
