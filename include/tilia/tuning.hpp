// The parameters of the portable and cpu kernels. examples/tools/tune.cpp searches them.
#pragma once

#include <tilia/detail/element_type.hpp>
#include <tilia/detail/export.hpp>
#include <tilia/device.hpp>

#include <cstdint>
#include <map>
#include <string>
#include <vector>

namespace tilia {

/// Parameters by name. An empty one stands for the defaults.
using tuning = std::map<std::string, std::int64_t>;

namespace detail {

template <class T> constexpr element_type tuned_type() {
  static_assert(std::is_floating_point_v<T>, "tilia: products of float and of double are tuned");
  return type_of<T>();
}

TILIA_API std::vector<tuning> tuning_candidates(device of, element_type number);
TILIA_API tuning current_tuning(device of, element_type number);
TILIA_API void use_tuning(device of, element_type number, const tuning& chosen);

} // namespace detail

/// What is worth trying for products of T, which is float or double.
template <class T> std::vector<tuning> tuning_candidates(device of) {
  return detail::tuning_candidates(of, detail::tuned_type<T>());
}

/// What those products use: what was chosen in this process, or else what was saved.
template <class T> tuning current_tuning(device of) {
  return detail::current_tuning(of, detail::tuned_type<T>());
}

/// Chooses that for all threads. Throws `device_error` if the device cannot run it.
template <class T> void use_tuning(device of, const tuning& chosen) {
  detail::use_tuning(of, detail::tuned_type<T>(), chosen);
}

/// Saves a device's tuning in the cache directory, and gives the file's path. Throws `error` if
/// that cannot be written.
TILIA_API std::string save_tuning(device of);

} // namespace tilia
