#pragma once

#include "runtime/small_list.hpp"
#include "runtime/text.hpp"

#include <tilia/detail/constant.hpp>
#include <tilia/detail/storage.hpp>

#include <array>
#include <cstddef>
#include <cstring>
#include <memory>
#include <string>
#include <string_view>
#include <type_traits>
#include <utility>

namespace tilia::detail {

/// 128 bits, which stand for the key.
using key_hash = std::pair<std::uint64_t, std::uint64_t>;
key_hash hash_of(std::string_view key);

/// The text of an embedded `.cl` file, by its path under kernels/.
std::string_view kernel_file(std::string_view path);

/// The text of an embedded file, after a comment that names it.
std::string included_file(std::string_view path);

struct built_kernel;

/// Every launch is one-dimensional.
struct launch_size {
  index groups;
  index group_size;
  /// For the rate in a profile.
  double operations = 0;
};

/// One kernel's program and arguments, in the order in which they are given. The program is kept as
/// a short key. Its source follows from the key alone, and is written only if it must be built.
class kernel_call { // NOLINT(bugprone-exception-escape): moving a small list may allocate
public:
  /// A buffer, or the bytes of a number.
  struct argument {
    argument(std::shared_ptr<const buffer> given) : memory(std::move(given)), bytes(0) {}
    argument(storage& given, const execution& run, old_values old = old_values::keep)
        : memory(given.bring_to(run, old)), bytes(0), entries(&given) {}
    argument(const void* value, std::size_t size) : bytes(size) {
      std::memcpy(number.data(), value, size);
    }

    std::shared_ptr<const buffer> memory;
    std::array<std::byte, 32> number{};
    /// The size of the number, or 0 for a buffer.
    std::size_t bytes;
    /// The storage or the constant that it stands for, if any.
    storage* entries = nullptr;
    const constant* origin = nullptr;
  };

  struct write {
    storage* memory;
    byte_range bytes;
  };

  using write_list = small_list<write, 2>;
  using argument_list = small_list<argument, 16>;

  /// Turns a part of a key into source.
  using writer = std::string (*)(std::string_view part);

  explicit kernel_call(std::string name);

  /// As a string or an integer.
  template <class Value> kernel_call& define(std::string_view macro, const Value& value) {
    key_.append("#define ", macro, " ", value, "\n");
    return *this;
  }
  kernel_call& include(std::string_view path);
  kernel_call& generate(writer expand, std::string_view part);
  kernel_call& append(std::string_view code);
  kernel_call& build_with(std::string_view options);

  /// The caller keeps this buffer. One that is passed as a `shared_ptr` is kept by the call, and so
  /// is not evicted while that lives.
  kernel_call& pass(const buffer& memory) {
    return pass(std::shared_ptr<const buffer>(std::shared_ptr<void>(), &memory));
  }
  kernel_call& pass(argument next) {
    arguments_.push_back(std::move(next));
    return *this;
  }
  kernel_call& pass(index value) { return pass(argument(&value, sizeof value)); }
  kernel_call& pass_null() {
    const void* const none = nullptr;
    return pass(argument(static_cast<const void*>(&none), sizeof none));
  }
  /// As a `long4`.
  kernel_call& pass(const std::array<index, 4>& values) {
    return pass(argument(values.data(), sizeof values));
  }
  kernel_call& pass(const constant& number, std::size_t bytes) {
    return pass(argument(number.bytes.data(), bytes));
  }

  /// Says that the kernel writes to a storage, whose other copies its launch then makes stale.
  kernel_call& writes(storage& written) { return writes({&written, {0, written.bytes()}}); }
  kernel_call& writes(const write& part) {
    written_.push_back(part);
    return *this;
  }

  kernel_call& over(launch_size size) {
    size_ = size;
    return *this;
  }

  /// Adds to the memory that a profile says it moves.
  kernel_call& count_bytes(std::size_t bytes) {
    bytes_ += static_cast<double>(bytes);
    return *this;
  }

  const launch_size& size() const { return size_; }
  const write_list& written() const { return written_; }
  double bytes() const { return bytes_; }
  const std::string& name() const { return name_; }
  const std::string& options() const { return options_; }
  const argument_list& arguments() const { return arguments_; }

  std::string_view key() const { return key_.view(); }
  std::string source() const;

  /// For launching it again on other matrices.
  argument_list& arguments() { return arguments_; }
  write_list& written() { return written_; }
  /// Lets go of the buffers, since one that is held cannot be evicted.
  void release_buffers() {
    for (argument& next : arguments_)
      next.memory = nullptr;
  }

private:
  friend class programs; // which notes the kernel that it found, for a call that is replayed

  std::string name_;
  std::string options_;
  text<2048> key_;
  argument_list arguments_;
  write_list written_;
  mutable built_kernel* built_ = nullptr;
  launch_size size_{};
  double bytes_ = 0;
};

} // namespace tilia::detail
