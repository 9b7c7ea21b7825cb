#pragma once

#include "runtime/execution.hpp"

#include <memory>

namespace tilia::detail {

/// Tells the user's callback how far a long factorization has come. One that is made with no
/// arguments tells nobody.
class milestones {
public:
  milestones() = default;
  /// It stays silent if so many multiplications are soon done.
  milestones(const execution& run, const std::function<bool(double)>* callback, double work);

  /// The milestones of the part of the work between two fractions.
  milestones between(double first, double end) const;

  /// Waits for the device and calls the callback, at most once for each hundredth. Throws
  /// `cancelled_error` if that asks for it.
  void reach(double fraction) const;
  /// The same after so many steps of an elimination, whose rest shrinks in all three dimensions.
  void reach_step(index done, index steps) const;
  /// Reports 1, when it is too late to cancel.
  void complete() const;

private:
  struct watcher;
  std::shared_ptr<watcher> watcher_;
  double first_ = 0;
  double length_ = 1;
};

} // namespace tilia::detail
