#pragma once

#include <cstddef>

#include <tilia/detail/checks.hpp>

namespace tilia {

namespace detail {
constexpr std::size_t every_index = ~std::size_t{0};
} // namespace detail

/// The indices from `start` up to, but without, `stop`.
class range {
public:
  range() = default;
  range(std::size_t start, std::size_t stop) : start_(start), size_(stop - start) {
    if (stop < start)
      detail::throw_reversed(start, stop);
  }

  /// Index number i.
  std::size_t operator()(std::size_t i) const { return start_ + i; }
  /// The first index.
  std::size_t start() const { return start_; }
  /// The number of indices.
  std::size_t size() const { return size_; }

  /// Every index of whatever it is applied to.
  static range all() { return {0, detail::every_index}; }

private:
  std::size_t start_ = 0;
  std::size_t size_ = 0;
};

/// `size` indices from `start`, `stride` apart. The stride may be negative or zero.
class slice {
public:
  slice() = default;
  slice(std::size_t start, std::ptrdiff_t stride, std::size_t size)
      : start_(start), stride_(stride), size_(size) {}
  /// Every index of whatever it is applied to.
  static slice all() { return range::all(); }
  /// The same indices as a range.
  slice(const range& indices) : slice(indices.start(), 1, indices.size()) {}

  /// Index number i.
  std::size_t operator()(std::size_t i) const {
    return start_ + i * static_cast<std::size_t>(stride_);
  }
  /// The first index.
  std::size_t start() const { return start_; }
  /// The step from one index to the next.
  std::ptrdiff_t stride() const { return stride_; }
  /// The number of indices.
  std::size_t size() const { return size_; }

private:
  std::size_t start_ = 0;
  std::ptrdiff_t stride_ = 1;
  std::size_t size_ = 0;
};

} // namespace tilia
