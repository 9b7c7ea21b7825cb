#pragma once

#include <tilia/device.hpp>
#include <tilia/plan.hpp>
#include <tilia/settings.hpp>

#include <functional>
#include <optional>
#include <vector>

namespace tilia::detail {

struct timed_launches;

/// All that the `scoped_` classes and their like have chosen. A function that users call takes the
/// thread's, and passes them down. Nothing below exec looks at the thread.
struct run_options {
  tilia::settings settings;
  /// In place of the default device.
  std::optional<device> switched;
  /// The devices that share large products.
  std::vector<device> sharing;
  /// Each of these is null unless something is watching.
  plan* recorded = nullptr;
  timed_launches* timed = nullptr;
  const std::function<bool(double)>* progress = nullptr;

  /// The device of a statement whose destination has none of its own.
  context& usual_device() const;

  /// Adds the name of a product's method to the plan, if one is being recorded.
  void record_method(std::string_view name) const {
    if (recorded != nullptr)
      recorded->methods.emplace_back(name);
  }
};

/// This thread's options. They may still be asked for by the destructors that run as it ends.
run_options& thread_options();

} // namespace tilia::detail
