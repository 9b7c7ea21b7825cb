#pragma once

#include "ir/step.hpp"
#include "runtime/execution.hpp"

#include <tilia/detail/storage.hpp>

namespace tilia::detail {

/// Brings a step's matrices to a device whole, and queues its kernels.
/// `old` says whether the destination's storage must hold its old values. If something does not
/// fit, nothing has been stored. A failure after the first store is thrown, as one that came
/// midway.
[[nodiscard]] shortfall launch(execution& run, const step& work, old_values old);

} // namespace tilia::detail
