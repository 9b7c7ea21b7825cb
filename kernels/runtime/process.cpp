#include "runtime/process.hpp"

#include <tilia/error.hpp>

#include <pthread.h>
#include <unistd.h>

#include <atomic>
#include <cstdlib>

namespace tilia::detail {
namespace {

std::atomic<bool> forked{false};
std::atomic<bool> exiting{false};

/// A driver makes static objects as late as its last build, so no `atexit` handler is sure to run
/// before their destructors. Those of the main thread's own objects are.
struct exit_sentinel {
  ~exit_sentinel() { exiting = exiting || ::gettid() == ::getpid(); }
};

[[maybe_unused]] const bool sentinel_is_set = [] {
  thread_local const exit_sentinel sentinel;
  return true;
}();

} // namespace

void watch_process() {
  [[maybe_unused]] static const int registered =
      ::pthread_atfork(nullptr, nullptr, [] { forked = true; });
  static_cast<void>(std::atexit([] { exiting = true; })); // for an exit from another thread
}

bool is_forked_child() { return forked; }

void check_not_forked() {
  if (forked)
    throw device_error("OpenCL does not work in a child that was forked after its parent had used "
                       "a device. Fork first, or start a new program with exec");
}

bool is_exiting() { return exiting; }

} // namespace tilia::detail
