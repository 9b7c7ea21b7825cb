// Transfers block, and each device has one in-order queue. So the only queued work that can touch
// the host's bytes is that of the device which shares them, and only it is ever waited for.
#include "runtime/execution.hpp"
#include "runtime/host_memory.hpp"
#include "runtime/process.hpp"

#include <tilia/detail/storage.hpp>
#include <tilia/error.hpp>

#include <fmt/core.h>

#include <algorithm>
#include <cstring>

namespace tilia::detail {

storage::storage(std::size_t bytes, ownership owner) : bytes_(bytes), owner_(owner) {
  if (owner != ownership::exposed || bytes == 0)
    return;
  update_host(old_values::keep);
  writable_ = host_.get();
}

storage::storage(std::byte* memory, std::size_t bytes, ownership owner)
    : bytes_(bytes), owner_(owner), host_(std::shared_ptr<void>(), memory), readable_(memory),
      writable_(memory), blank_(false) {}

storage::~storage() {
  if (is_forked_child()) // where nothing is evicted, and locks may be held for ever
    return;
  const std::lock_guard lock(mutex_); // another thread may be evicting it
  forget_copies();
}

void storage::forget_copies() {
  for (const device_copy& copy : copies_)
    copy.device->copies().forget(*this);
}

void storage::expose_on(context& device, std::shared_ptr<buffer> memory, old_values old) {
  if (old == old_values::keep && bytes_ != 0)
    device.write(*memory, 0, read_on_host(), bytes_);
  const std::lock_guard lock(mutex_);
  forget_copies();
  copies_ = {{&device, std::move(memory), true}};
  device.copies().touch(*this); // it cannot leave, so an adopted context stays open for it
  host_ = nullptr;
  zero_copy_device_ = nullptr;
  zero_copy_busy_ = false;
  readable_ = writable_ = nullptr;
  blank_ = false;
  written_on_host_ = false;
  owning_device_ = &device;
  writer_ = nullptr;
}

const buffer& storage::exposed_buffer() {
  const std::lock_guard lock(mutex_);
  check_not_lost();
  return *copy_on(*owning_device_).memory;
}

void storage::fetch_element(std::byte* to, std::size_t first, std::size_t count) {
  if (owning_device_ == nullptr)
    fetch();
  read_into(to, first, count);
}

void storage::store_element(const std::byte* from, std::size_t first, std::size_t count) {
  if (owning_device_ != nullptr)
    owning_device_->write(exposed_buffer(), first, from, count);
  else
    std::memcpy(take_over(old_values::keep) + first, from, count);
}

const std::byte* storage::fetch() {
  const std::lock_guard lock(mutex_);
  update_host(old_values::keep);
  return host_.get();
}

std::byte* storage::take_over(old_values old) {
  const std::lock_guard lock(mutex_);
  wait_for_zero_copy_device(); // a write must not overtake a queued read
  update_host(old);
  for (device_copy& copy : copies_)
    copy.current = false;
  writer_ = nullptr;
  written_on_host_ = true;
  writable_ = host_.get();
  return host_.get();
}

std::shared_ptr<const buffer> storage::bring_to(const execution& run, old_values old) {
  context& device = run.device();
  const std::lock_guard lock(mutex_);
  if (old == old_values::keep)
    check_not_lost();
  device_copy& copy = copy_on(device);
  device.copies().touch(*this);
  writable_ = nullptr;
  if (old == old_values::keep && !copy.current) {
    if (blank_) {
      run.fill_with_zeros(copy.memory, bytes_);
      writer_ = &device;
      launch_ = device.launches().latest();
    } else {
      update_host(old_values::keep);
      device.write(*copy.memory, 0, host_.get(), bytes_); // moves nothing if the bytes are shared
    }
    copy.current = owning_device_ == nullptr;
    blank_ = false;
  }
  zero_copy_busy_ = zero_copy_busy_ || zero_copy_device_ == &device;
  return copy.memory;
}

bool storage::leave(const context& device) {
  const std::unique_lock lock(mutex_, std::try_to_lock);
  if (!lock || owning_device_ == &device)
    return false;
  const auto leaving = std::find_if(copies_.begin(), copies_.end(), [&](const device_copy& copy) {
    return copy.device == &device;
  });
  if (leaving->memory.use_count() > 1)
    return false;
  if (leaving->current && owning_device_ == nullptr && !is_lost())
    update_host(old_values::keep);
  if (zero_copy_device_ == &device) {
    wait_for_zero_copy_device();
    retire(*leaving->memory);
    zero_copy_device_ = nullptr;
  }
  copies_.erase(leaving);
  return true;
}

void storage::written_on(const context& device) {
  const std::lock_guard lock(mutex_);
  for (device_copy& copy : copies_)
    copy.current = copy.device == &device;
  writer_ = &device;
  launch_ = device.launches().latest();
  ++device_writes_;
  written_on_host_ = false;
  readable_ = nullptr;
  blank_ = false;
}

void storage::read_into(std::byte* to, std::size_t first, std::size_t count) {
  const std::lock_guard lock(mutex_);
  if (blank_) {
    std::memset(to, 0, count);
  } else if (readable_ != nullptr) {
    std::memmove(to, host_.get() + first, count);
  } else {
    read_from_device(to, first, count);
  }
}

void storage::settle() {
  const std::lock_guard lock(mutex_);
  wait_for_zero_copy_device();
}

void storage::update_host(old_values old) {
  if (readable_ != nullptr)
    return;
  if (old == old_values::keep)
    check_not_lost();
  const bool fresh = !host_;
  if (fresh)
    host_ = allocate_on_host(bytes_);
  // The flag stays: another reader may have brought the storage, and not yet queued its work.
  if (zero_copy_busy_)
    zero_copy_device_->finish();
  if (old == old_values::keep && blank_) {
    std::memset(host_.get(), 0, fresh ? 0 : bytes_);
  } else if (old == old_values::keep) {
    read_from_device(host_.get(), 0, bytes_);
  }
  readable_ = owning_device_ == nullptr ? host_.get() : nullptr;
  blank_ = false;
}

bool storage::is_lost() const {
  return writer_ != nullptr && !writer_->launches().loss_of(launch_).empty();
}

void storage::check_not_lost() const {
  if (is_lost())
    throw device_error(
        fmt::format("these entries were lost when {}; assign to the whole matrix to use it again",
                    writer_->launches().loss_of(launch_)));
}

void storage::wait_for_zero_copy_device() {
  if (zero_copy_busy_)
    zero_copy_device_->finish();
  zero_copy_busy_ = false;
}

storage::device_copy& storage::copy_on(context& device) {
  for (device_copy& copy : copies_)
    if (copy.device == &device)
      return copy;
  // OpenCL leaves two buffers over the same bytes undefined, so only one device shares them.
  const bool shares = device.profile().shares_host_memory && zero_copy_device_ == nullptr &&
                      owning_device_ == nullptr;
  const bool adopts = shares && host_;
  device_copy& copy = copies_.emplace_back(device_copy{
      &device,
      adopts ? device.adopt(host_, bytes_, owner_ == ownership::read_only) : device.lease(bytes_),
      adopts && readable_ != nullptr});
  if (shares) {
    host_ = host_bytes(*copy.memory);
    zero_copy_device_ = &device;
    zero_copy_busy_ = true; // the pool's buffers may still be in use by their last owner
  }
  return copy;
}

void storage::read_from_device(std::byte* to, std::size_t first, std::size_t count) const {
  check_not_lost();
  const auto source = std::find_if(copies_.begin(), copies_.end(),
                                   [](const device_copy& copy) { return copy.current; });
  source->device->read(*source->memory, first, to, count);
  check_not_lost(); // the driver may have told another thread
}

} // namespace tilia::detail
