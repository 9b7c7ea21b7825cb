#pragma once

#include "ir/step.hpp"
#include "runtime/execution.hpp"

namespace tilia::detail {

/// Queues a step that has no core, as one kernel. It may transpose or reshape the outputs.
void assign_elementwise(execution& run, step work);

} // namespace tilia::detail
