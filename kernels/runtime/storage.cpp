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
namespace {

/// A transfer of this much takes little longer than one of a byte.
constexpr std::size_t block_bytes = std::size_t{16} << 10;
/// The bytes that the bus carries in the time that it takes to start a transfer, and to take a
/// lock.
constexpr std::size_t transfer_overhead = std::size_t{256} << 10;
constexpr std::size_t access_overhead = 512;
/// A copy that is stale in more places than this is taken to be stale everywhere.
constexpr std::size_t most_stale_runs = 16;

} // namespace

storage::storage(std::size_t bytes, ownership owner) : bytes_(bytes), owner_(owner) {
  if (!exposable())
    return;
  update_host(all_bytes());
  writable_ = host_.get();
}

storage::storage(std::byte* memory, std::size_t bytes, ownership owner)
    : bytes_(bytes), owner_(owner), host_(std::shared_ptr<void>(), memory),
      stale_on_host_(bytes, false), readable_(memory), writable_(memory), blank_(false) {}

storage::~storage() {
  // In a forked child nothing is evicted, and locks may be held for ever.
  if (!was_on_device_ || is_forked_child())
    return;
  const std::scoped_lock lock(mutex_); // another thread may be evicting it
  forget_copies();
}

void storage::forget_copies() {
  for (const device_copy& copy : copies_)
    copy.device->copies().forget(*this);
}

void storage::expose_on(context& device, std::shared_ptr<buffer> memory, old_values old) {
  if (old == old_values::keep && bytes_ != 0)
    device.write(*memory, 0, read_on_host(), bytes_);
  const std::scoped_lock lock(mutex_);
  forget_copies();
  was_on_device_ = true;
  copies_ = {{&device, std::move(memory), {bytes_, false}}};
  stale_on_host_.set_all(true);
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
  const std::scoped_lock lock(mutex_);
  check_not_lost();
  return *copy_on(*owning_device_).memory;
}

void storage::fetch_element(std::byte* to, std::size_t first, std::size_t count) {
  if (owning_device_ != nullptr)
    read_into(to, first, count);
  else
    std::memcpy(to, read_on_host({first, count}) + first, count);
}

void storage::store_element(const std::byte* from, std::size_t first, std::size_t count) {
  if (owning_device_ != nullptr)
    owning_device_->write(exposed_buffer(), first, from, count);
  else
    std::memcpy(write_on_host({first, count}) + first, from, count);
}

const std::byte* storage::read_on_host(byte_range needed) {
  const std::scoped_lock lock(mutex_);
  const byte_range blocks = blocks_around(needed);
  if (pays_to_move(blocks, !stale_on_host_.runs_in(blocks).empty()))
    update_host(blocks);
  else
    update_host(all_bytes());
  return host_.get();
}

std::byte* storage::write_on_host(byte_range changed) {
  if (std::byte* memory = writable_.load(std::memory_order_acquire))
    return memory;
  std::unique_lock lock(mutex_);
  const byte_range blocks = blocks_around(changed);
  const auto lacks_all = [](const device_copy& copy) { return copy.stale.has_all(); };
  const auto has_them = [&](const device_copy& copy) { return copy.stale.runs_in(blocks).empty(); };
  if (std::ranges::all_of(copies_, lacks_all) ||
      !pays_to_move(blocks, std::ranges::any_of(copies_, has_them))) {
    lock.unlock();
    return take_over(old_values::keep);
  }
  update_host(blocks);
  for (device_copy& copy : copies_)
    copy.stale.set(blocks, true);
  written_on_host_ = true;
  version_ = 0;
  return host_.get();
}

byte_range storage::blocks_around(byte_range part) const {
  const std::size_t first = part.first / block_bytes * block_bytes;
  const std::size_t end = (part.first + part.count + block_bytes - 1) / block_bytes * block_bytes;
  return {first, std::min(end, bytes_) - first};
}

// A loop over all the elements loses at most an eighth of a whole transfer to this.
bool storage::pays_to_move(byte_range blocks, bool is_transfer) {
  if (blank_ || zero_copy_device_ != nullptr || owning_device_ != nullptr ||
      bytes_ <= transfer_overhead || overhead_ > bytes_ / 8)
    return false;
  overhead_ += is_transfer ? transfer_overhead + blocks.count : access_overhead;
  return true;
}

const std::byte* storage::fetch() {
  const std::scoped_lock lock(mutex_);
  update_host(all_bytes());
  return host_.get();
}

std::byte* storage::take_over(old_values old) {
  const std::scoped_lock lock(mutex_);
  update_host(all_bytes(), old);
  wait_for_zero_copy_device(); // a write must not overtake a queued read
  for (device_copy& copy : copies_)
    copy.stale.set_all(true);
  writer_ = nullptr;
  written_on_host_ = true;
  version_ = 0;
  writable_ = host_.get();
  return host_.get();
}

std::shared_ptr<const buffer> storage::bring_to(const execution& run, old_values old) {
  context& device = run.device();
  const std::scoped_lock lock(mutex_);
  if (old == old_values::keep)
    check_not_lost();
  device_copy& copy = copy_on(device);
  device.copies().touch(*this);
  writable_.store(nullptr, std::memory_order_release);
  if (old == old_values::keep && !copy.stale.empty()) {
    if (blank_) {
      run.fill_with_zeros(copy.memory, bytes_);
      writer_ = &device;
      launch_ = device.launches().latest();
    } else {
      for (const byte_range part : copy.stale.runs_in(all_bytes())) {
        update_host(part);
        // This moves nothing if the bytes are shared.
        device.write(*copy.memory, part.first, host_.get() + part.first, part.count);
      }
    }
    copy.stale.set_all(owning_device_ != nullptr);
    overhead_ = 0;
    blank_ = false;
  }
  zero_copy_busy_ = zero_copy_busy_ || zero_copy_device_ == &device;
  return copy.memory;
}

bool storage::leave(const context& device) {
  const std::unique_lock lock(mutex_, std::try_to_lock);
  if (!lock || owning_device_ == &device)
    return false;
  const auto leaving = std::ranges::find_if(
      copies_, [&](const device_copy& copy) { return copy.device == &device; });
  if (leaving->memory.use_count() > 1)
    return false;
  if (&device == writer_ && owning_device_ == nullptr && !is_lost())
    update_host(all_bytes());
  drop(leaving);
  return true;
}

void storage::drop(std::vector<device_copy>::iterator copy) {
  if (zero_copy_device_ == copy->device) {
    wait_for_zero_copy_device();
    retire(*copy->memory);
    zero_copy_device_ = nullptr;
  }
  copies_.erase(copy);
}

void storage::hand_over() {
  take_over(old_values::keep);
  const std::scoped_lock lock(mutex_);
  // Statements will borrow the host's bytes. A copy that another thread is reading is evicted
  // later.
  for (auto k = std::ssize(copies_); k-- > 0;)
    if (const auto copy = copies_.begin() + k; copy->memory.use_count() == 1) {
      copy->device->copies().forget(*this);
      drop(copy);
    }
  owner_ = ownership::exposed;
}

bool could_expose(storage* memory) noexcept {
  try {
    memory->expose();
    return true;
  } catch (const std::exception&) {
    return false;
  }
}

void storage::written_on(const context& device, byte_range changed) {
  const std::scoped_lock lock(mutex_);
  const auto make_stale = [&](byte_set& stale) {
    stale.set(changed, true);
    if (stale.run_count() > most_stale_runs)
      stale.set_all(true);
  };
  make_stale(stale_on_host_);
  for (device_copy& copy : copies_) {
    if (copy.device == &device)
      copy.stale.set_all(false);
    else
      make_stale(copy.stale);
  }
  overhead_ = 0;
  writer_ = &device;
  launch_ = device.launches().latest();
  ++device_writes_;
  // A write has the storage to itself, so these need no fence.
  written_on_host_.store(false, std::memory_order_relaxed);
  readable_.store(nullptr, std::memory_order_relaxed);
  blank_.store(false, std::memory_order_relaxed);
  version_.store(0, std::memory_order_relaxed);
}

std::uint64_t storage::version() {
  static std::atomic<std::uint64_t> latest{0};
  if (const std::uint64_t known = version_)
    return known;
  const std::scoped_lock lock(mutex_);
  writable_ = nullptr; // so that the next write is seen
  if (version_ == 0)
    version_ = ++latest;
  return version_;
}

void storage::read_into(std::byte* to, std::size_t first, std::size_t count) {
  const std::scoped_lock lock(mutex_);
  if (blank_) {
    std::memset(to, 0, count);
  } else if (readable_ != nullptr) {
    std::memmove(to, host_.get() + first, count);
  } else if (!is_lost() &&
             !latest_copy().stale.runs_in({first, count}).empty()) { // each has a part
    update_host({first, count});
    std::memmove(to, host_.get() + first, count);
  } else {
    read_from_device(to, first, count);
  }
}

void storage::settle() {
  const std::scoped_lock lock(mutex_);
  wait_for_zero_copy_device();
}

void storage::update_host(byte_range needed, old_values old) {
  if (readable_ != nullptr)
    return;
  if (old == old_values::keep)
    check_not_lost();
  const bool fresh = !host_;
  if (fresh)
    host_ = allocate_on_host(bytes_);
  // The flag stays: another reader may have brought the storage, and not yet queued its work.
  const bool reading_waits = old == old_values::keep && !blank_ && writer_ == zero_copy_device_ &&
                             !stale_on_host_.runs_in(needed).empty();
  if (zero_copy_busy_ && !reading_waits)
    zero_copy_device_->finish();
  if (old == old_values::keep && blank_) {
    std::memset(host_.get(), 0, fresh ? 0 : bytes_);
  } else if (old == old_values::keep) {
    for (const byte_range part : stale_on_host_.runs_in(needed))
      read_from_device(host_.get() + part.first, part.first, part.count);
  }
  if (owning_device_ != nullptr)
    return;
  if (blank_ || needed.count == bytes_)
    stale_on_host_.set_all(false);
  else
    stale_on_host_.set(needed, false);
  readable_ = stale_on_host_.empty() ? host_.get() : nullptr;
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
  was_on_device_ = true;
  device_copy& copy = copies_.emplace_back(device_copy{
      &device,
      adopts ? device.adopt(host_, bytes_, owner_ == ownership::read_only) : device.lease(bytes_),
      {bytes_, !adopts || readable_ == nullptr}});
  if (shares) {
    host_ = host_bytes(*copy.memory);
    zero_copy_device_ = &device;
    zero_copy_busy_ = true; // the pool's buffers may still be in use by their last owner
  }
  return copy;
}

const storage::device_copy& storage::latest_copy() const {
  const context* const latest = owning_device_ != nullptr ? owning_device_ : writer_;
  return *std::ranges::find_if(copies_,
                               [&](const device_copy& copy) { return copy.device == latest; });
}

void storage::read_from_device(std::byte* to, std::size_t first, std::size_t count) const {
  check_not_lost();
  latest_copy().device->read(*latest_copy().memory, first, to, count);
  check_not_lost(); // the driver may have told another thread
}

} // namespace tilia::detail
