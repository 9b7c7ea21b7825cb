#pragma once

#include "solvers/iterative/linear_operator.hpp"
#include "solvers/preconditioners/chebyshev.hpp"

#include <vector>

namespace tilia::detail {

struct grid_level {
  smoothed_matrix matrix;
  /// From and to the next level. The last has none.
  sparse_pointer prolongator = {};
  sparse_pointer restriction = {};
};

/// The levels of `scale`·A, all of one type.
struct grid_hierarchy {
  std::vector<grid_level> levels;
  /// That of the last level. It has no storage if that level is large, and is then only smoothed.
  handle inverse;
  double scale = 1;

  element_type type() const { return levels.front().matrix.a->type; }
};

/// One V-cycle, as an approximation to the inverse of A.
linear_map v_cycle(formula_queue& queue, const grid_hierarchy& grids, element_type type);

} // namespace tilia::detail
