#pragma once

#include "runtime/opencl.hpp"
#include "runtime/profile.hpp"

#include <tilia/scaling.hpp>

#include <atomic>
#include <cstddef>
#include <functional>
#include <list>
#include <memory>
#include <mutex>

namespace tilia::detail {

/// Memory on a device.
class buffer {
public:
  /// With `host`, the device works in those bytes, which are kept until the driver lets go of them.
  buffer(const cl::Context& context, std::size_t bytes, std::shared_ptr<std::byte> host,
         cl_mem_flags access = CL_MEM_READ_WRITE);

  /// One that the user has too.
  buffer(cl::Buffer memory, std::size_t bytes) : memory_(std::move(memory)), bytes_(bytes) {}

  const cl::Buffer& memory() const { return memory_; }
  /// No other buffer ever has this number, though one may have the same handle.
  std::uint64_t serial() const { return serial_; }
  std::size_t bytes() const { return bytes_; }
  const std::shared_ptr<std::byte>& host() const { return host_; }

  /// Whether the pool may lend it again. It may not if the host goes on using its bytes.
  bool reusable() const { return reusable_; }
  void retire() { reusable_ = false; }

private:
  static inline std::atomic<std::uint64_t> made{0};

  std::uint64_t serial_ = ++made;
  cl::Buffer memory_;
  std::size_t bytes_;
  std::shared_ptr<std::byte> host_;
  bool reusable_ = true;
};

/// Recycles one device's buffers, and keeps them within its capacity. A buffer may come back while
/// work on it is still queued: the device has one in-order queue, so its next user's work runs
/// later.
class buffer_pool {
public:
  /// `evict` gives back a buffer that some matrix can do without, or returns false.
  /// `wait` returns when the device's queue is empty.
  buffer_pool(cl::Context context, const device_profile& profile, std::function<bool()> evict,
              std::function<void()> wait);
  buffer_pool(const buffer_pool&) = delete;
  buffer_pool& operator=(const buffer_pool&) = delete;
  ~buffer_pool();

  /// At least `bytes` of unspecified content, which return to the pool with their last owner.
  std::shared_ptr<buffer> lease(std::size_t bytes);

  /// A buffer over memory that the host already has, for a device that shares it.
  std::shared_ptr<buffer> adopt(std::shared_ptr<std::byte> host, std::size_t bytes, bool read_only);

  /// Evicts and releases until no more than `bytes` are held, or all that is left is in use.
  void trim_to(std::size_t bytes);

  /// Releases the buffers that nobody uses, and waits until they are gone. False if there are none.
  bool release_idle();

  memory_use use();

private:
  void check_size(std::size_t bytes) const;
  std::unique_lock<std::mutex> lock_with_room(std::size_t bytes);
  std::shared_ptr<buffer> reuse(std::size_t bytes);
  std::shared_ptr<buffer> create(std::size_t bytes, std::shared_ptr<std::byte> host,
                                 cl_mem_flags access);
  std::shared_ptr<buffer> lent(std::unique_ptr<buffer> memory);
  bool release_idle_locked();
  void take_back(std::unique_ptr<buffer> returned);
  void shrink_to(std::size_t idle_bytes);

  cl::Context context_;
  const device_profile* profile_;
  std::function<bool()> evict_;
  std::function<void()> wait_;
  std::mutex mutex_;
  std::list<std::unique_ptr<buffer>> idle_; // the most recently used first
  std::size_t idle_bytes_ = 0;
  std::size_t leased_bytes_ = 0;
  std::size_t leaving_bytes_ = 0; // released, but perhaps still used by queued work
  std::size_t most_bytes_ = 0;
  std::size_t limit_of_most_ = no_memory_limit;
};

} // namespace tilia::detail
