#pragma once

#include "runtime/context.hpp"
#include "runtime/options.hpp"

#include <tilia/error.hpp>

#include <functional>
#include <memory>
#include <optional>
#include <vector>

namespace tilia::detail {

/// The work-items in a group, for kernels that are bound by memory. A built kernel may allow fewer
/// than its device does, so `launch_streaming` falls back to the least.
constexpr index least_streaming_threads = 64;
inline index streaming_threads(const device_profile& device) {
  return device.limits.work_group_size >= 256 ? 256 : least_streaming_threads;
}

/// One call's work on one device. Whatever queues a kernel is passed this, and depends on nothing
/// else. It must outlive its workspace.
class execution {
public:
  execution(const run_options& options, context& device) : options_(&options), device_(&device) {}
  execution(run_options&&, context&) = delete;
  execution(const execution&) = delete;
  execution& operator=(const execution&) = delete;
  ~execution() = default;

  const run_options& options() const { return *options_; }
  context& device() const { return *device_; }
  const device_profile& profile() const { return device_->profile(); }
  bool on_cpu() const { return profile().type == device_type::cpu; }
  index compute_units() const { return static_cast<index>(profile().limits.compute_units); }

  /// A buffer of unspecified content, for the kernels' own use.
  std::shared_ptr<const buffer> workspace(index bytes);
  /// Gives back a buffer, counted as so much workspace in the recorded plan for as long as it is
  /// kept.
  std::shared_ptr<const buffer> counted(std::shared_ptr<const buffer> memory, std::size_t bytes);

  /// Holds back the kernels that `queue` launches, builds them all, and then queues them.
  /// So none has run if one fails to build. `queue` must not wait for them or free their buffers,
  /// and the device must not refuse their sizes of group.
  void launch_together(const std::function<void()>& queue);

  /// Queues a kernel. False if the device refuses its size of group, and then nothing is queued.
  [[nodiscard]] bool try_launch(const kernel_call& call) const;
  /// Queues a kernel. A refusal of its size of group is a `device_error`.
  void launch(const kernel_call& call) const;

  /// Queues `call_for(threads)`, with the most streaming threads that the built kernel allows.
  template <class Call> void launch_streaming(Call call_for) const {
    if (!try_launch(call_for(streaming_threads(profile()))))
      launch(call_for(least_streaming_threads));
  }

  /// Calls `queue`, and gives a record of what it launched.
  launch_list recording(const std::function<void()>& queue,
                        const statement_arguments& statement = {});
  /// Says that the host has done some of the work, or has chosen it by what a kernel found.
  void spoil_recording() const;

  void fill_with_zeros(std::shared_ptr<const buffer> to, std::size_t bytes) const;

private:
  bool try_launch_now(const kernel_call& call) const;
  void launch_now(const kernel_call& call) const;
  [[noreturn]] void throw_refusal(const kernel_call& call) const;

  const run_options* options_;
  context* device_;
  launch_list* recorded_ = nullptr;
  const statement_arguments* recorded_statement_ = nullptr;
  std::vector<kernel_call>* held_ = nullptr;
  std::size_t workspace_bytes_ = 0;
};

/// The memory that was asked for and did not fit, or nothing if all did.
using shortfall = std::optional<memory_error>;

/// Calls `queue`, whose allocations may fail at any depth, and returns what did not fit.
template <class Queue> [[nodiscard]] shortfall shortfall_of(Queue queue) {
  try {
    queue();
    return {};
  } catch (const memory_error& failure) {
    return failure;
  }
}

} // namespace tilia::detail
