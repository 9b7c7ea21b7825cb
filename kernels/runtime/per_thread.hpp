#pragma once

#include <utility>

namespace tilia::detail {

/// This thread's one T, which ends with the thread. Unlike a `thread_local`, it may still be asked
/// for by later destructors, and is then made anew.
template <class T> T& per_thread() {
  thread_local T* value = nullptr;
  struct owner {
    ~owner() { delete std::exchange(value, nullptr); }
  };
  if (value == nullptr) {
    thread_local const owner until_the_end;
    value = new T;
  }
  return *value;
}

} // namespace tilia::detail
