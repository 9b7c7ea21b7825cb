#include "exec/stream/progress.hpp"

#include <tilia/error.hpp>
#include <tilia/scaling.hpp>

#include <fmt/core.h>

#include <utility>

namespace tilia {
namespace {

thread_local const std::function<bool(double)>* innermost = nullptr;

} // namespace

scoped_progress::scoped_progress(std::function<bool(double)> report)
    : report_(std::move(report)),
      previous_(std::exchange(innermost, report_ ? &report_ : nullptr)) {}

scoped_progress::~scoped_progress() { innermost = previous_; }

namespace detail {

const std::function<bool(double)>* progress_callback() { return innermost; }

void progress::advance(double work) {
  const std::lock_guard lock(mutex_);
  done_ += work;
}

void progress::report() {
  std::unique_lock lock(mutex_);
  const double fraction = done_ / total_;
  lock.unlock();
  if (fraction < 1 && !call(fraction))
    throw cancelled_error(
        fmt::format("the statement was cancelled when {:.0f}% of it was done", 100 * fraction));
}

void progress::complete() const { call(1); }

bool progress::call(double fraction) const {
  const scoped_progress unwatched(nullptr); // the callback may run statements of its own
  return callback_ == nullptr || (*callback_)(fraction);
}

} // namespace detail
} // namespace tilia
