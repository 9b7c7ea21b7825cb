#pragma once

#include "runtime/context.hpp"

#include <tilia/detail/element_type.hpp>
#include <tilia/settings.hpp>

namespace tilia::detail {

/// Whether a method that needs more than the OpenCL standard builds, and gives exact results on
/// this device and driver. Each process tries it before its first use. Those are the tensor cores,
/// and a CPU's multiply of four digits.
bool passes_self_check(context& device, product_method method, element_type stored);

} // namespace tilia::detail
