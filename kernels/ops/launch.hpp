// The one way from a step to its kernels.
#pragma once

#include "ir/step.hpp"
#include "runtime/execution.hpp"

namespace tilia::detail {

/// Brings a step's matrices to a device whole, and queues its kernels. If something does not fit,
/// nothing has been stored. A failure after the first store is thrown, as one that came midway.
[[nodiscard]] shortfall launch(execution& run, step work);

} // namespace tilia::detail
