#pragma once

#include "ir/step.hpp"
#include "runtime/execution.hpp"

namespace tilia::detail {

/// Queues a step whose core reduces each row of its operand: one kernel, or two if the rows are too
/// few to fill the device and must be cut into parts.
void reduce_rows(execution& run, const step& work);

} // namespace tilia::detail
