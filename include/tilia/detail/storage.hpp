#pragma once

#include <tilia/detail/byte_set.hpp>
#include <tilia/detail/export.hpp>

#include <atomic>
#include <cstddef>
#include <cstdint>
#include <memory>
#include <mutex>
#include <vector>

namespace tilia::detail {

class buffer;
class context;
class execution;

/// Whether a write needs the values that were there before.
enum class old_values : bool { discard, keep };

/// Whose memory a storage's host copy is.
enum class ownership : unsigned char {
  library,
  borrowed,  ///< the user's, for the length of one statement
  read_only, ///< the same, where the statement only reads it
  exposed,   ///< the user's, who may write to it at any time
  exposable  ///< the library's, until the user takes a pointer into it
};

/// Bytes that have up to one copy on the host and one on each device. Each copy knows which of its
/// bytes are stale, and only those are moved. While no copy is current they are zeros. Any number
/// of threads may read; a write needs the storage to itself. If the launch that wrote them is lost,
/// whatever needs them throws `device_error` until they are replaced.
class storage : public std::enable_shared_from_this<storage> {
public:
  explicit storage(std::size_t bytes, ownership owner = ownership::library);
  storage(std::byte* memory, std::size_t bytes, ownership owner);
  storage(const storage&) = delete;
  storage& operator=(const storage&) = delete;
  ~storage();

  std::size_t bytes() const { return bytes_; }
  bool exposed() const { return owner_ == ownership::exposed; }
  bool exposable() const { return owner_ == ownership::exposable; }

  /// The bytes of exposed or exposable storage, which never move.
  std::byte* exposed_bytes() const { return host_.get(); }

  /// The same, for a user who may keep the pointer. From now on the host's copy is the truth.
  std::byte* expose() {
    if (!exposed())
      hand_over();
    return host_.get();
  }

  /// The device on which the user has the buffer, and may write to it at any time. That copy is the
  /// truth, so no other is ever kept as current, and all writes must go to it.
  context* owning_device() const { return owning_device_; }
  bool exposed_on_device() const { return owning_device_ != nullptr; }

  /// The user's buffer on the owning device.
  const buffer& exposed_buffer();

  /// Makes `memory` the user's buffer. The entries move into it, unless `old` discards them.
  void expose_on(context& device, std::shared_ptr<buffer> memory, old_values old);

  /// Whether the host can read without waiting for a device. A read changes this, so it may decide
  /// how entries are copied, but never where they are computed.
  bool is_current_on_host() const { return readable_ != nullptr || blank_; }

  /// Whether the last write was the host's, or there has been none. Reads do not change this.
  bool was_written_on_host() const { return written_on_host_; }

  /// Whether the launch that wrote the bytes was lost.
  bool is_lost() const;

  const std::byte* read_on_host() {
    const std::byte* memory = readable_.load(std::memory_order_acquire);
    return memory != nullptr ? memory : fetch();
  }

  std::byte* write_on_host(old_values old = old_values::keep) {
    std::byte* memory = writable_.load(std::memory_order_acquire);
    return memory != nullptr ? memory : take_over(old);
  }

  /// The host's copy, for a caller that needs only some of the bytes. These move the blocks around
  /// those, until there have been so many calls that it is cheaper to move all.
  const std::byte* read_on_host(byte_range needed);
  std::byte* write_on_host(byte_range changed);

  /// One element. Soon after a loop begins these are a load or a store.
  template <class T> T element(std::ptrdiff_t position) {
    if (const std::byte* memory = readable_.load(std::memory_order_acquire))
      return reinterpret_cast<const T*>(memory)[position];
    T value{};
    fetch_element(reinterpret_cast<std::byte*>(&value),
                  static_cast<std::size_t>(position) * sizeof(T), sizeof(T));
    return value;
  }
  template <class T> void set_element(std::ptrdiff_t position, T value) {
    if (std::byte* memory = writable_.load(std::memory_order_acquire))
      reinterpret_cast<T*>(memory)[position] = value;
    else
      store_element(reinterpret_cast<const std::byte*>(&value),
                    static_cast<std::size_t>(position) * sizeof(T), sizeof(T));
  }

  /// The copy on a device, for work that is about to be queued there. It is in use, and stays
  /// there, for as long as the result is kept.
  std::shared_ptr<const buffer> bring_to(const execution& run, old_values old = old_values::keep);

  /// Gives up the copy on a device, and loses nothing. False if that is in use.
  bool leave(const context& device);

  /// Records that queued work changes the copy on `device`, all of which is current after that.
  void written_on(const context& device) { written_on(device, all_bytes()); }
  void written_on(const context& device, byte_range changed);

  /// How many kernels and transfers have written the storage on a device.
  std::uint64_t device_writes() const { return device_writes_; }

  /// A number that no other storage has, and that is the same until the bytes are next written.
  std::uint64_t version();

  /// Copies bytes out of whichever copy is current, and leaves no host copy behind.
  void read_into(std::byte* to, std::size_t first, std::size_t count);

  /// Waits until no queued work uses the host's bytes.
  void settle();

private:
  struct device_copy {
    context* device;
    std::shared_ptr<buffer> memory;
    byte_set stale;
  };

  byte_range all_bytes() const { return {0, bytes_}; }
  TILIA_API void hand_over();
  TILIA_API const std::byte* fetch();
  TILIA_API void fetch_element(std::byte* to, std::size_t first, std::size_t count);
  TILIA_API void store_element(const std::byte* from, std::size_t first, std::size_t count);
  TILIA_API std::byte* take_over(old_values old);
  void update_host(byte_range needed, old_values old = old_values::keep);
  byte_range blocks_around(byte_range part) const;
  bool pays_to_move(byte_range blocks, bool is_transfer);
  void check_not_lost() const;
  void wait_for_zero_copy_device();
  void forget_copies();
  void drop(std::vector<device_copy>::iterator copy);
  const device_copy& latest_copy() const;
  device_copy& copy_on(context& device);
  void read_from_device(std::byte* to, std::size_t first, std::size_t count) const;

  std::size_t bytes_;
  std::atomic<ownership> owner_;
  std::mutex mutex_;
  std::shared_ptr<std::byte> host_;
  byte_set stale_on_host_{bytes_, true};
  std::vector<device_copy> copies_;
  // The cost of moving blocks since a device last used it, in bytes that would take as long.
  std::size_t overhead_ = 0;
  context* zero_copy_device_ = nullptr; // the device whose copy is the host's own bytes
  bool zero_copy_busy_ = false;
  bool was_on_device_ = false;
  context* owning_device_ = nullptr;
  std::uint64_t device_writes_ = 0;
  const context* writer_ = nullptr; // the device that has whatever the host lacks
  std::uint64_t launch_ = 0;        // its latest launch at that time

  // The lock-free path of element loops: `host_` while that access needs no work, else null.
  std::atomic<std::byte*> readable_{nullptr};
  std::atomic<std::byte*> writable_{nullptr};
  std::atomic<std::uint64_t> version_{0}; // 0 until it is asked for
  std::atomic<bool> blank_{true};
  std::atomic<bool> written_on_host_{true};
};

/// Exposes a storage, and says whether that worked. The answer for one storage does not change, and
/// a compiler that knows so keeps a matrix's sizes in registers through a loop over its elements.
[[gnu::const, gnu::cold]] TILIA_API bool could_expose(storage* memory) noexcept;

} // namespace tilia::detail
