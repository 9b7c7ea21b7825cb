#pragma once

#include <functional>
#include <mutex>

namespace tilia::detail {

/// How much of one statement is done.
class progress {
public:
  /// With no callback it only counts.
  progress(const std::function<bool(double)>* callback, double total)
      : callback_(callback), total_(total) {}

  bool is_watched() const { return callback_ != nullptr; }

  /// Counts some work as done. Any thread may call this.
  void advance(double work);

  /// Calls the callback, on the statement's own thread. Throws `cancelled_error` if the callback
  /// asks for it.
  void report();

  /// Reports that all is done, when it is too late to cancel.
  void complete() const;

private:
  bool call(double fraction) const;

  const std::function<bool(double)>* callback_;
  double total_;
  std::mutex mutex_;
  double done_ = 0;
};

} // namespace tilia::detail
