#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <cstring>

namespace tilia::detail {

/// A size, a position or a stride.
using index = std::int64_t;

/// One value of any element type.
struct constant {
  alignas(16) std::array<std::byte, 16> bytes{};
};

template <class T> constant constant_of(T value) {
  constant result;
  std::memcpy(result.bytes.data(), &value, sizeof value);
  return result;
}

template <class T> T value_of(const constant& number) {
  T value{};
  std::memcpy(static_cast<void*>(&value), number.bytes.data(), sizeof value);
  return value;
}

} // namespace tilia::detail
