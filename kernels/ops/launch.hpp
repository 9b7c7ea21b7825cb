#pragma once

#include "ir/step.hpp"
#include "runtime/context.hpp"

#include <tilia/detail/storage.hpp>

namespace tilia::detail {

/// Brings a step's matrices to a device whole, and queues its kernels.
/// `old` says whether the destination's storage must hold its old values. After a `memory_error`
/// nothing has been stored.
void launch(context& device, const step& work, old_values old);

} // namespace tilia::detail
