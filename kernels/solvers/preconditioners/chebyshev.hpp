#pragma once

#include "solvers/iterative/formula_queue.hpp"

namespace tilia::detail {

/// A matrix with what Chebyshev's iteration needs of it.
struct smoothed_matrix {
  sparse_pointer a;
  handle inverse_diagonal;
  /// At least the largest eigenvalue of D⁻¹A.
  double radius;
};

/// Damps the errors whose eigenvalues in D⁻¹A lie between `radius / spread` and `radius`. Each step
/// is one kernel.
class chebyshev_iteration {
public:
  chebyshev_iteration(formula_queue& queue, const smoothed_matrix& matrix, element_type type,
                      double spread);

  /// Takes so many steps towards the solution of A·x = b, from zero or from x as it is.
  void start(const view& b, index steps) { run(b, steps, true); }
  void improve(const view& b, index steps) { run(b, steps, false); }

  /// The iterate, and a column that is free between calls. They change places.
  const view& x() const { return x_; }
  const view& spare() const { return spare_; }

private:
  void run(const view& b, index steps, bool from_zero);

  formula_queue* queue_;
  const smoothed_matrix* matrix_;
  double centre_;
  double half_width_;
  view x_;
  view spare_;
};

} // namespace tilia::detail
