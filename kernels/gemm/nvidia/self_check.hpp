#pragma once

#include "runtime/context.hpp"

#include <tilia/lowering/element_type.hpp>

namespace tilia::detail {

/// Whether the nvidia back end builds and gives exact results on this device and driver. It relies
/// on behaviour that NVIDIA does not document, so each process tries it before its first use.
bool tensor_cores_work(context& device, element_type number);

} // namespace tilia::detail
