#pragma once

#include <cstddef>
#include <memory>

namespace tilia::detail {

/// Zeros, aligned so that a device which shares the host's memory can use them in
/// place. Throws `memory_error`.
std::shared_ptr<std::byte> allocate_on_host(std::size_t bytes);

/// Makes every device's pool give up the buffers that nobody uses. False if there are none.
bool release_idle_buffers();

} // namespace tilia::detail
