// Exact factors of sparse matrices, by Eigen on the host. They are in double, whatever the matrix
// is in.
#pragma once

#include "solvers/iterative/linear_operator.hpp"

namespace tilia::detail {

/// What a factorization may take, as the pattern predicts it.
struct fill_budget {
  double entries;
  double operations;
};

/// Cholesky's factors if the matrix has them, and else LU. Null if they are beyond the budget. It
/// throws `singular_error` if a solution would have no correct digit, and each solve checks its
/// residual.
operator_pointer checked_factors(const sparse_data& a, fill_budget most);

} // namespace tilia::detail
