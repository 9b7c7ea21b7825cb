#pragma once

#include "runtime/context.hpp"

#include <string>

namespace tilia::detail {

/// Why a device's driver must not be used, or an empty string: it is too old, or it fails a small
/// computation. The check is run once for each driver, and its verdict is kept in the cache folder.
std::string driver_fault(const context& device);

} // namespace tilia::detail
