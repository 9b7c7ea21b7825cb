#pragma once

#include "runtime/opencl.hpp"
#include "runtime/profile.hpp"

#include <cstddef>
#include <list>
#include <memory>
#include <mutex>

namespace tilia::detail {

/// Memory on a device.
class buffer {
public:
  /// With `host`, the device works in those bytes, which are kept until the driver lets go of them.
  buffer(const cl::Context& context, std::size_t bytes, std::shared_ptr<std::byte> host);

  /// One that the user has too.
  buffer(cl::Buffer memory, std::size_t bytes) : memory_(std::move(memory)), bytes_(bytes) {}

  const cl::Buffer& memory() const { return memory_; }
  std::size_t bytes() const { return bytes_; }
  const std::shared_ptr<std::byte>& host() const { return host_; }

private:
  cl::Buffer memory_;
  std::size_t bytes_;
  std::shared_ptr<std::byte> host_;
};

/// Recycles one device's buffers. A buffer may come back while work on it is still queued: the
/// device has one in-order queue, so its next user's work runs later.
class buffer_pool {
public:
  buffer_pool(cl::Context context, const device_profile& profile)
      : context_(std::move(context)), profile_(&profile) {}

  /// At least `bytes` of unspecified content, which return to the pool with their last owner.
  std::shared_ptr<buffer> lease(std::size_t bytes);

  /// A buffer over memory that the host already has, for a device that shares it.
  std::shared_ptr<buffer> adopt(std::shared_ptr<std::byte> host, std::size_t bytes);

private:
  void check_size(std::size_t bytes) const;
  void take_back(std::unique_ptr<buffer> returned, bool reusable);
  void shrink_to(std::size_t idle_bytes);

  cl::Context context_;
  const device_profile* profile_;
  std::mutex mutex_;
  std::list<std::unique_ptr<buffer>> idle_; // the most recently used first
  std::size_t idle_bytes_ = 0;
  std::size_t leased_bytes_ = 0;
};

/// From now on nothing is released, because the driver may be gone.
void stop_releasing();
bool may_release();

} // namespace tilia::detail
