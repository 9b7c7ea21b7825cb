#pragma once

#include <tilia/detail/handle.hpp>
#include <tilia/detail/node.hpp>

#include <optional>

namespace tilia::detail {

/// Queues `destination = root` on the thread's device, however small it is. For the library's own
/// algorithms: sizes are not checked, and the destination is not the user's memory. See
/// `step::mask`.
void assign_on_device(const view& destination, node& root, const std::optional<view>& mask = {});

/// An expression's entries, for the host to read. A matrix is left where it is, unless that would
/// mean fetching more than these, and the device can pick them out.
handle host_readable(node& root);

} // namespace tilia::detail
