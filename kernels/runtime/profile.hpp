#pragma once

#include <tilia/device.hpp>

#include <cstddef>
#include <cstdint>
#include <string>

namespace tilia::detail {

/// All that the library knows of a device. Plain data, so that choices can be tested without one.
struct device_profile {
  std::string name;
  std::string platform;
  std::string driver;
  /// Changes whenever a built program may no longer be valid.
  std::string identity;
  /// The version of OpenCL C, times ten.
  unsigned language_version = 12;
  device_type type = device_type::cpu;
  device_limits limits;
  std::size_t vector_bytes = 16;
  /// NVIDIA's compute capability times ten, or 0.
  unsigned compute_capability = 0;
  /// Whether the device is a CPU whose vectors can multiply and add bytes: VNNI.
  bool multiplies_bytes = false;
  /// Whether a function may ask for more instructions than the driver compiles for.
  bool keeps_function_targets = true;
  bool shares_host_memory = false;
  /// Whether the device can round float division and square roots correctly.
  bool divides_exactly = false;
};

/// Whether a work-group can release its writes to another in the same launch. NVIDIA's cards can,
/// from Volta on.
inline bool orders_groups(const device_profile& device) { return device.compute_capability >= 70; }

} // namespace tilia::detail
