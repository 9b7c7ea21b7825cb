#pragma once

#include "runtime/kernel_call.hpp"
#include "runtime/profile.hpp"

#include <cstddef>
#include <functional>
#include <map>
#include <memory>
#include <mutex>

// NOLINTBEGIN(bugprone-reserved-identifier): the names are OpenCL's
struct _cl_command_queue;
struct _cl_context;
struct _cl_device_id;
// NOLINTEND(bugprone-reserved-identifier)

namespace tilia::detail {

/// One device with its OpenCL context, buffers, kernels and in-order queue, which all threads
/// share. It is opened at first use and never closed.
class context {
public:
  context(_cl_device_id* device, device_profile profile);
  /// Works in the user's context and queue.
  context(_cl_device_id* device, device_profile profile, _cl_context* owner,
          _cl_command_queue* queue);
  context(const context&) = delete;
  context& operator=(const context&) = delete;
  ~context();

  _cl_device_id* id() const { return device_; }
  const device_profile& profile() const { return profile_; }

  _cl_context* native();
  _cl_command_queue* queue();
  /// Makes `finish()` on this thread wait for the queue.
  void note_queued();

  /// A buffer from the pool, of unspecified content.
  std::shared_ptr<buffer> lease(std::size_t bytes);
  /// The same, for a kernel's own use.
  std::shared_ptr<buffer> workspace(index bytes);
  /// A buffer over the host's own bytes, if the device shares them.
  std::shared_ptr<buffer> adopt(std::shared_ptr<std::byte> host, std::size_t bytes);

  /// The most work-items in a group of this kernel, which may be fewer than the device allows.
  index largest_group(const kernel_call& call);

  /// These two queue their work and return.
  void launch(const kernel_call& call, launch_size size);
  void fill_with_zeros(const buffer& to, std::size_t bytes);

  /// These two are done with the host's memory on return.
  void write(const buffer& to, std::size_t first, const std::byte* from, std::size_t bytes);
  void read(const buffer& from, std::size_t first, std::byte* to, std::size_t bytes);

  /// Whether something beyond the OpenCL standard works here. `check` is run once for each name,
  /// and a `device_error` from it counts as no.
  bool passes(const std::string& name, const std::function<bool()>& check);

  /// Starts what is queued.
  void flush();
  /// Waits for what is queued.
  void finish();

private:
  struct opened;
  opened& open();

  _cl_device_id* device_;
  device_profile profile_;
  std::mutex opening_;
  std::unique_ptr<opened> opened_;
  std::mutex checking_;
  std::map<std::string, bool> checked_;
};

/// The bytes that a buffer shares with the host, if it does.
const std::shared_ptr<std::byte>& host_bytes(const buffer& memory);

} // namespace tilia::detail
