#pragma once

#include "runtime/profile.hpp"

#include <tilia/scaling.hpp>

#include <algorithm>
#include <string_view>

namespace tilia::detail {

/// A size such as "512M" or "1.5 GiB". Throws `error`, which names TILIA_MEMORY_LIMIT.
std::size_t parse_memory_limit(std::string_view text);

/// The most that may be held on a device.
inline std::size_t capacity_of(const device_profile& device) {
  return std::min(device.limits.memory, memory_limit());
}

/// The most that one buffer may hold.
inline std::size_t largest_buffer(const device_profile& device) {
  return std::min(device.limits.largest_allocation, capacity_of(device));
}

} // namespace tilia::detail
