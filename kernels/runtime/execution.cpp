#include "runtime/execution.hpp"

#include "runtime/rounding.hpp"

#include <fmt/core.h>

#include <algorithm>

namespace tilia::detail {

namespace {

/// Calls `work` while a pointer, which is otherwise null, points to `target`.
template <class T> void with_pointer(T*& pointer, T& target, const std::function<void()>& work) {
  const auto reset = [&](const void*) { pointer = nullptr; };
  const std::unique_ptr<T, decltype(reset)> pointing(pointer = &target, reset);
  work();
}

} // namespace

std::shared_ptr<const buffer> execution::workspace(index bytes) {
  const auto size = static_cast<std::size_t>(bytes);
  auto memory = counted(device_->lease(size), size);
  if (recorded_ != nullptr)
    recorded_->add_workspace(memory, bytes);
  return memory;
}

std::shared_ptr<const buffer> execution::counted(std::shared_ptr<const buffer> memory,
                                                 std::size_t bytes) {
  plan* const recorded = options_->recorded;
  if (recorded == nullptr)
    return memory;
  workspace_bytes_ += bytes;
  recorded->workspace_bytes = std::max(recorded->workspace_bytes, workspace_bytes_);
  return {memory.get(), [this, memory, bytes](const buffer*) { workspace_bytes_ -= bytes; }};
}

void execution::launch_together(const std::function<void()>& queue) {
  std::vector<kernel_call> held;
  held.reserve(4);
  with_pointer(held_, held, queue);
  for (const kernel_call& call : held)
    device_->build(call, *options_);
  for (const kernel_call& call : held)
    launch_now(call);
}

launch_list execution::recording(const std::function<void()>& queue,
                                 const statement_arguments& statement) {
  launch_list made;
  recorded_statement_ = &statement;
  with_pointer(recorded_, made, queue);
  return made;
}

void execution::spoil_recording() const {
  if (recorded_ != nullptr)
    recorded_->spoil();
}

bool execution::try_launch_now(const kernel_call& call) const {
  if (!device_->launch(call, *options_))
    return false;
  if (recorded_ != nullptr)
    recorded_->add(call, *recorded_statement_);
  return true;
}

bool execution::try_launch(const kernel_call& call) const {
  if (held_ == nullptr)
    return try_launch_now(call);
  held_->push_back(call);
  return true;
}

void execution::launch(const kernel_call& call) const {
  if (!try_launch(call))
    throw_refusal(call);
}

void execution::launch_now(const kernel_call& call) const {
  if (!try_launch_now(call))
    throw_refusal(call);
}

void execution::throw_refusal(const kernel_call& call) const {
  throw device_error(fmt::format("{} refuses groups of {} for the kernel {}", profile().name,
                                 call.size().group_size, call.name()));
}

// By a kernel, because NVIDIA's clEnqueueFillBuffer stalls on a buffer of over 2 GiB. It is
// never held back, since a storage counts on it at once.
void execution::fill_with_zeros(std::shared_ptr<const buffer> to, std::size_t bytes) const {
  constexpr index threads = least_streaming_threads;
  constexpr index bytes_each = 64;
  kernel_call call("zeros");
  call.define("THREADS", threads).define("VECTORS", bytes_each / 16).include("runtime/zeros.cl");
  call.pass(std::move(to)).pass(static_cast<index>(bytes)).count_bytes(bytes);
  launch_now(call.over({parts_in(static_cast<index>(bytes), threads * bytes_each), threads}));
}

} // namespace tilia::detail
