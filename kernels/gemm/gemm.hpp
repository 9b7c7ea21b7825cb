#pragma once

#include "formula/step.hpp"
#include "runtime/context.hpp"

namespace tilia::detail {

/// Queues a step whose core is a matrix product, by the best method that works on the device.
void multiply(context& device, const step& work);

} // namespace tilia::detail
