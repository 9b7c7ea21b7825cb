#include "solvers/multigrid/hierarchy.hpp"

namespace tilia::detail {
namespace {

/// Before and after each coarse correction, on the eigenvalues that are above the largest over the
/// spread.
constexpr index smoothing_steps = 2;
constexpr double smoothed_spread = 5;

class multigrid_cycle {
public:
  multigrid_cycle(formula_queue& queue, const grid_hierarchy& grids, element_type type)
      : queue_(&queue), grids_(&grids), type_(type) {
    const element_type own = working_type(grids.type(), type);
    for (const grid_level& level : grids.levels) {
      smoothers_.emplace_back(queue, level.matrix, own, smoothed_spread);
      sides_.push_back(queue.column(own, level.matrix.a->pattern->size.rows));
    }
  }

  term operator()(const view& b) {
    return grids_->scale * element_cast(type_, solve(0, queue_->stored(b, sides_.front())));
  }

private:
  view solve(std::size_t number, const view& b) {
    const grid_level& level = grids_->levels[number];
    chebyshev_iteration& smoother = smoothers_[number];
    if (!level.prolongator && grids_->inverse.memory)
      return queue_->stored(prod(element_cast(b.type, grids_->inverse.whole), b), smoother.x());
    smoother.start(b, smoothing_steps);
    if (level.prolongator) {
      queue_->set(smoother.spare(), b - prod(*level.matrix.a, smoother.x()));
      queue_->set(sides_[number + 1], prod(*level.restriction, smoother.spare()));
      const view correction = solve(number + 1, sides_[number + 1]);
      queue_->set(smoother.x(), smoother.x() + prod(*level.prolongator, correction));
    }
    smoother.improve(b, smoothing_steps);
    return smoother.x();
  }

  formula_queue* queue_;
  const grid_hierarchy* grids_;
  element_type type_;
  std::vector<chebyshev_iteration> smoothers_;
  std::vector<view> sides_;
};

} // namespace

linear_map v_cycle(formula_queue& queue, const grid_hierarchy& grids, element_type type) {
  return multigrid_cycle(queue, grids, type);
}

} // namespace tilia::detail
