// A built kernel may allow fewer work-items in a group than its device does.
#pragma once

#include "runtime/profile.hpp"

#include <tilia/error.hpp>

#include <functional>

namespace tilia::detail {

/// What a launch then throws. Nothing was queued.
struct group_too_large : device_error {
  using device_error::device_error;
};

/// The work-items in a group, for GPU kernels that are bound by memory.
std::int64_t streaming_threads(const device_profile& device);

/// Calls `queue`, and after `group_too_large` calls it again with fewer `streaming_threads`.
void in_groups_that_fit(const std::function<void()>& queue);

} // namespace tilia::detail
