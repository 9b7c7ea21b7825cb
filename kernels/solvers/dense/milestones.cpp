#include "solvers/dense/milestones.hpp"

#include "exec/stream/progress.hpp"

#include <cmath>

namespace tilia::detail {

struct milestones::watcher {
  watcher(context& where, const std::function<bool(double)>* callback)
      : device(&where), meter(callback, 1) {}

  context* device;
  progress meter;
  double reported = 0;
};

milestones::milestones(const execution& run, const std::function<bool(double)>* callback,
                       double work) {
  if (callback != nullptr && work >= (run.on_cpu() ? 1e8 : 1e10))
    watcher_ = std::make_shared<watcher>(run.device(), callback);
}

milestones milestones::between(double first, double end) const {
  milestones part = *this;
  part.first_ = first_ + length_ * first;
  part.length_ = length_ * (end - first);
  return part;
}

void milestones::reach(double fraction) const {
  const double done = first_ + length_ * fraction;
  if (!watcher_ || done < watcher_->reported + 0.01)
    return;
  watcher_->device->finish();
  watcher_->meter.advance(done - std::exchange(watcher_->reported, done));
  watcher_->meter.report();
}

void milestones::reach_step(index done, index steps) const {
  if (watcher_)
    reach(1 - std::pow(1 - static_cast<double>(done) / static_cast<double>(steps), 3));
}

void milestones::complete() const {
  if (watcher_)
    watcher_->meter.complete();
}

} // namespace tilia::detail
