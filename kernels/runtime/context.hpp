#pragma once

#include "runtime/kernel_call.hpp"
#include "runtime/launch_log.hpp"
#include "runtime/options.hpp"
#include "runtime/profile.hpp"
#include "runtime/replay_table.hpp"
#include "runtime/residency_list.hpp"
#include "runtime/saved_tuning.hpp"

#include <tilia/scaling.hpp>

#include <atomic>
#include <cstddef>
#include <exception>
#include <functional>
#include <map>
#include <memory>
#include <mutex>
#include <shared_mutex>

// NOLINTBEGIN(bugprone-reserved-identifier): the names are OpenCL's
struct _cl_command_queue;
struct _cl_context;
struct _cl_device_id;
// NOLINTEND(bugprone-reserved-identifier)

namespace tilia::detail {

/// Fills or empties a chunk of a transfer, whose bytes are counted from the transfer's first.
/// Several threads call it at once. Each chunk begins at a multiple of every element's size.
using chunk_handler = std::function<void(std::byte* bytes, byte_range chunk)>;

constexpr index group_counter_count = 256;

/// One device with its OpenCL context, buffers, kernels and in-order queue, which all threads
/// share. It is opened at first use. Only one in the user's context is ever closed, and none is
/// destroyed, so pointers to it stay valid.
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

  /// What each `device` for an adopted context holds. It is null for the library's own.
  const std::shared_ptr<const void>& claim() const { return claim_; }
  /// If no `device` refers to the context, sends its matrices to the host and releases all of its
  /// OpenCL objects. False if it is still in use.
  bool close_if_unclaimed();
  bool is_closed() const { return is_closed_; }

  saved_tuning& tunings() { return tunings_; }
  replay_table& replays() { return replays_; }
  /// Words in which a kernel can count its work-groups. It must leave them 0.
  storage& group_counters() { return *group_counters_; }
  /// Counts a product whose method is chosen on the device, and gives their number so far.
  std::uint64_t count_scan() { return ++scans_; }
  const launch_log& launches() const { return log_; }

  _cl_context* native();
  _cl_command_queue* queue();
  /// Makes `finish()` on this thread wait for the queue.
  void note_queued();
  /// Notes a kernel that has been queued, which also counts towards the bound on what may be
  /// queued. The bytes that it writes are then current here alone.
  void note_launched(const std::string& kernel, const kernel_call::write_list& written,
                     plan* recorded);

  /// A buffer from the pool, of unspecified content.
  std::shared_ptr<buffer> lease(std::size_t bytes);
  /// A buffer over the host's own bytes, if the device shares them.
  std::shared_ptr<buffer> adopt(std::shared_ptr<std::byte> host, std::size_t bytes, bool read_only);

  /// The storages that have a copy here, which are evicted to make room.
  residency_list& copies() { return copies_; }
  /// Gives memory back until no more than `bytes` are held, or all that is left is in use.
  void trim_to(std::size_t bytes);
  memory_use memory_used();
  /// Held by work in blocks, which plans on all the device's memory.
  std::recursive_mutex& streaming() { return streaming_; }
  /// Shared while a whole step is being queued, and so holds memory that it is about to give up.
  /// Work in blocks takes it alone when it allocates, so that it does not run short because of
  /// that.
  std::shared_mutex& allocating() { return allocating_; }

  /// The library builds and launches through an `execution`, which calls these.
  void build(const kernel_call& call, const run_options& options);
  bool launch(const kernel_call& call, const run_options& options);

  /// Blocking transfers, which are done with the host's memory on return.
  void write(const buffer& to, std::size_t first, const std::byte* from, std::size_t bytes);
  void read(const buffer& from, std::size_t first, std::byte* to, std::size_t bytes);

  /// Transfers beside the queue. They do not wait for it, so no queued work may use the buffer.
  void send(const buffer& to, std::size_t bytes, const chunk_handler& fill);
  void receive(const buffer& from, std::size_t bytes, const chunk_handler& drain);

  /// Starts what is queued, and gives a function that waits for that much.
  std::function<void()> mark();

  /// Why something beyond the OpenCL standard does not work here, or nothing if it does. `check` is
  /// run once for each name, with the default options, and throws `device_error` with the reason.
  std::string failure_of(const std::string& name, const std::function<void(execution&)>& check);

  /// Overrules a check that had passed.
  void note_failure(const std::string& name, const std::string& reason);

  /// Starts what is queued.
  void flush();
  /// Waits for what is queued.
  void finish();
  /// Waits for what is queued, in a destructor. A failure is kept for the next wait.
  void finish_later() noexcept;

private:
  void raise_kept_failure();
  struct opened;
  opened& open();

  _cl_device_id* device_;
  device_profile profile_;
  saved_tuning tunings_{profile_};
  std::shared_ptr<const void> claim_;
  std::atomic<bool> is_closed_{false};
  std::atomic<std::uint64_t> scans_{0};
  launch_log log_;
  replay_table replays_;
  std::mutex opening_;
  std::exception_ptr kept_failure_;
  std::unique_ptr<opened> opened_;
  std::atomic<opened*> ready_{nullptr}; // the same, with no lock
  residency_list copies_;
  std::shared_ptr<storage> group_counters_ =
      std::make_shared<storage>(group_counter_count * sizeof(std::uint32_t));
  std::recursive_mutex streaming_;
  std::shared_mutex allocating_;
  std::mutex checking_;
  std::map<std::string, std::string> checked_;
};

/// Keeps a buffer from being lent again.
void retire(buffer& memory);

/// The bytes that a buffer shares with the host, if it does.
const std::shared_ptr<std::byte>& host_bytes(const buffer& memory);

} // namespace tilia::detail
