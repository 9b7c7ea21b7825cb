#pragma once

#include <tilia/device.hpp>

#include <string>
#include <vector>

namespace tilia::detail {

/// The devices of every platform, best first, whether or not their drivers work.
const std::vector<device>& installed_devices();

/// Why one of those must not be used, or an empty string. Its driver is checked at the first call.
const std::string& fault_of(const device& installed);

/// A line for each device that must not be used, with the reason. Each begins with a line end.
std::string unusable_device_lines();

} // namespace tilia::detail
