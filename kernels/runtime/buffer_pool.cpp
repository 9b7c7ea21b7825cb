#include "runtime/buffer_pool.hpp"

#include "runtime/host_memory.hpp"

#include <tilia/error.hpp>

#include <fmt/core.h>

#include <algorithm>
#include <atomic>

namespace tilia::detail {
namespace {

constexpr std::size_t most_idle_buffers = 256;

std::atomic<bool> releasing{true};

/// Sixteen sizes to each power of two, so that similar requests share buffers and little is wasted.
std::size_t size_class(std::size_t bytes) {
  std::size_t step = 256;
  while (step * 32 <= bytes)
    step *= 2;
  return (bytes + step - 1) / step * step;
}

void CL_CALLBACK drop_host_memory(cl_mem /*buffer*/, void* owner) {
  delete static_cast<std::shared_ptr<std::byte>*>(owner);
}

} // namespace

buffer::buffer(const cl::Context& context, std::size_t bytes, std::shared_ptr<std::byte> host)
    : bytes_(bytes), host_(std::move(host)) {
  cl_int status = CL_SUCCESS;
  const cl_mem_flags flags = CL_MEM_READ_WRITE | (host_ ? CL_MEM_USE_HOST_PTR : 0);
  memory_ = cl::Buffer(context, flags, bytes, host_.get(), &status);
  check(status, fmt::format("clCreateBuffer of {} bytes", bytes));
  if (!host_)
    return;
  auto owner = std::make_unique<std::shared_ptr<std::byte>>(host_);
  check(memory_.setDestructorCallback(drop_host_memory, owner.get()),
        "clSetMemObjectDestructorCallback");
  static_cast<void>(owner.release());
}

std::shared_ptr<buffer> buffer_pool::lease(std::size_t bytes) {
  check_size(bytes);
  const device_limits& limits = profile_->limits;
  const std::size_t size = std::min(size_class(bytes), limits.largest_allocation);
  std::unique_lock lock(mutex_);
  std::unique_ptr<buffer> leased;
  const auto found = std::find_if(idle_.begin(), idle_.end(),
                                  [&](const auto& idle) { return idle->bytes() == size; });
  if (found != idle_.end()) {
    leased = std::move(*found);
    idle_.erase(found);
    idle_bytes_ -= size;
  } else {
    if (leased_bytes_ + size > limits.memory)
      throw memory_error(
          fmt::format("{} has {} bytes of memory, {} are in use, and {} more are needed",
                      profile_->name, limits.memory, leased_bytes_, size));
    // Drivers allocate at first use, when it is too late to make room.
    shrink_to((limits.memory - leased_bytes_ - size) / 2);
    leased = std::make_unique<buffer>(
        context_, size, profile_->shares_host_memory ? allocate_on_host(size) : nullptr);
  }
  leased_bytes_ += size;
  lock.unlock();
  return {leased.release(),
          [this](buffer* used) { take_back(std::unique_ptr<buffer>(used), true); }};
}

std::shared_ptr<buffer> buffer_pool::adopt(std::shared_ptr<std::byte> host, std::size_t bytes) {
  check_size(bytes);
  return {new buffer(context_, bytes, std::move(host)),
          [this](buffer* used) { take_back(std::unique_ptr<buffer>(used), false); }};
}

void buffer_pool::check_size(std::size_t bytes) const {
  if (bytes > profile_->limits.largest_allocation)
    throw memory_error(
        fmt::format("a matrix of {} bytes is more than the {} that {} can allocate at "
                    "once; split it, or use another device",
                    bytes, profile_->limits.largest_allocation, profile_->name));
}

void buffer_pool::take_back(std::unique_ptr<buffer> returned, bool reusable) {
  if (!reusable && releasing)
    return;
  const std::lock_guard lock(mutex_);
  if (reusable)
    leased_bytes_ -= returned->bytes();
  idle_bytes_ += returned->bytes();
  idle_.push_front(std::move(returned));
  shrink_to(profile_->limits.memory / 8);
}

void buffer_pool::shrink_to(std::size_t idle_bytes) {
  while (releasing && (idle_bytes_ > idle_bytes || idle_.size() > most_idle_buffers)) {
    idle_bytes_ -= idle_.back()->bytes();
    idle_.pop_back();
  }
}

bool may_release() { return releasing; }

void stop_releasing() { releasing = false; }

} // namespace tilia::detail
