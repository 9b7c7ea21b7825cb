#pragma once

#include <tilia/error.hpp>

#include <string>

namespace tilia::detail {

/// Throws a failure that came after a statement may have begun to write. It is a plain
/// `device_error` whatever the cause, so that the statement is not tried again.
[[noreturn]] inline void throw_midway(const std::string& message) {
  struct midway_error : device_error {
    explicit midway_error(const std::string& text) : device_error(text) { mark_midway(); }
  };
  throw midway_error(message);
}

} // namespace tilia::detail
