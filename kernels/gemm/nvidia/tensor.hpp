#pragma once

#include "formula/step.hpp"
#include "runtime/context.hpp"

namespace tilia::detail {

/// The nvidia back end, for products of float, double or four digits on compute capability 9.0.
void multiply_on_tensor_cores(context& device, const step& work);

} // namespace tilia::detail
