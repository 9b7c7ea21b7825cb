#pragma once

#include <tilia/scaling.hpp>

namespace tests {

/// Limits the memory of every device until the end of a scope.
class scoped_limit {
public:
  explicit scoped_limit(std::size_t bytes) { tilia::set_memory_limit(bytes); }
  scoped_limit(const scoped_limit&) = delete;
  scoped_limit& operator=(const scoped_limit&) = delete;
  ~scoped_limit() { tilia::set_memory_limit(previous_); }

private:
  std::size_t previous_ = tilia::memory_limit();
};

constexpr std::size_t kibibyte = 1024;
constexpr std::size_t mebibyte = 1024 * kibibyte;

} // namespace tests
