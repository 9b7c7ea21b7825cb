// A device's tuning, which is read from its file at first use.
#pragma once

#include "runtime/profile.hpp"

#include <tilia/tuning.hpp>

#include <memory>
#include <mutex>
#include <string_view>

namespace tilia::detail {

class saved_tuning {
public:
  explicit saved_tuning(const device_profile& device) : device_(&device) {}

  /// By the name of a type. It may be anything that the file says, so it must be checked.
  tuning get(std::string_view number);
  void set(std::string_view number, const tuning& chosen);

  /// Gives the file's path.
  std::string save();

private:
  void load();

  const device_profile* device_;
  std::mutex mutex_;
  bool is_loaded_ = false;
  std::map<std::string, tuning, std::less<>> products_;
};

} // namespace tilia::detail
