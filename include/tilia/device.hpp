#pragma once

#include <tilia/detail/export.hpp>

#include <cstddef>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace tilia {

namespace detail {
class context;
}

/// The kinds of device, in the order in which they are preferred.
enum class device_type { gpu, accelerator, cpu };

/// What a device can hold and do. Sizes are in bytes.
struct device_limits {
  std::size_t memory = 0;
  std::size_t largest_allocation = 0;
  std::size_t local_memory = 0;
  std::size_t work_group_size = 0;
  std::size_t compute_units = 0;
  bool has_double = false;
  /// If not, it takes subnormal floats for zero.
  bool has_subnormals = true;
};

/// One OpenCL device. Copies are cheap, and each stays valid for as long as it exists.
class TILIA_API device {
public:
  explicit device(detail::context& context);

  /// The name that the driver gives it.
  const std::string& name() const;
  /// The name of its OpenCL platform.
  const std::string& platform() const;
  /// The version of its driver.
  const std::string& driver() const;
  /// Whether it is a GPU, a CPU or something else.
  device_type type() const;
  /// Its memory and work-group limits.
  const device_limits& limits() const;

  /// The library's own state for this device.
  detail::context& context() const { return *context_; }

  friend bool operator==(device a, device b) { return a.context_ == b.context_; }
  friend bool operator!=(device a, device b) { return !(a == b); }

private:
  detail::context* context_;
  std::shared_ptr<const void> claim_; // keeps an adopted context open
};

/// The devices of every platform whose drivers work, best first. Throws `device_error` if there is
/// none.
TILIA_API std::vector<device> devices();

/// The best device of a type. Throws `device_error` if there is none.
TILIA_API device find_device(device_type type);

/// The device meant by "gpu", "cpu", "accelerator", an index into `devices()`, or part of a name.
TILIA_API device find_device(std::string_view description);

/// The device on which this thread's statements run.
TILIA_API device current_device();

/// Chooses the device of every thread that has not switched, as `TILIA_DEVICE` does.
TILIA_API void set_default_device(device chosen);

/// Runs this thread's later statements on `chosen`. Matrices follow when they are next used.
TILIA_API void switch_device(device chosen);

/// Switches to the best device of a type.
inline void switch_device(device_type type) { switch_device(find_device(type)); }

/// Switches this thread's device until the end of a scope.
class TILIA_API scoped_device {
public:
  explicit scoped_device(device chosen);
  explicit scoped_device(device_type type) : scoped_device(find_device(type)) {}
  scoped_device(const scoped_device&) = delete;
  scoped_device& operator=(const scoped_device&) = delete;
  ~scoped_device();

private:
  std::optional<device> previous_;
};

/// Waits for all the work that this thread has queued, on any device.
TILIA_API void finish();

} // namespace tilia
