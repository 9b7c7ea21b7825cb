#pragma once

#include "ir/step.hpp"
#include "runtime/execution.hpp"

#include <tilia/settings.hpp>

namespace tilia::detail {

/// The nvidia back end, by the method `tensor` or `mma`.
void multiply_on_tensor_cores(execution& run, const output& work, product_method method);

} // namespace tilia::detail
