// Work beyond one device: a limit on its memory, progress, and products shared among devices.
#pragma once

#include <tilia/detail/export.hpp>
#include <tilia/device.hpp>

#include <cstddef>
#include <functional>
#include <limits>
#include <vector>

namespace tilia {

/// The memory limit that is none.
inline constexpr std::size_t no_memory_limit = std::numeric_limits<std::size_t>::max();

/// The most bytes that are held on any one device, workspace included.
TILIA_API std::size_t memory_limit();

/// Sets that for all threads, as `TILIA_MEMORY_LIMIT` does. A device obeys from its next statement.
TILIA_API void set_memory_limit(std::size_t bytes);

/// The bytes that the library holds on a device.
struct memory_use {
  std::size_t now = 0;
  /// The most since the limit was last changed.
  std::size_t most = 0;
};

/// What is held on one device.
TILIA_API memory_use memory_used(device of);

/// Shares this thread's large products among these devices, as far as that is faster. An empty
/// list ends the sharing.
TILIA_API void share_products(const std::vector<device>& among);

/// While it lives, this thread's long statements call `report` with the fraction that is done. If
/// it returns false, the statement throws `cancelled_error`.
class TILIA_API scoped_progress {
public:
  explicit scoped_progress(std::function<bool(double)> report);
  scoped_progress(const scoped_progress&) = delete;
  scoped_progress& operator=(const scoped_progress&) = delete;
  ~scoped_progress();

private:
  std::function<bool(double)> report_;
  const std::function<bool(double)>* previous_;
};

} // namespace tilia
