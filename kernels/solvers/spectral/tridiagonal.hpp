// The eigenvalues of a real symmetric tridiagonal matrix, in ascending order.
#pragma once

#include "solvers/spectral/matrices.hpp"

#include <vector>

namespace tilia::detail {

/// No entry is above 1 in magnitude, and those beside the diagonal are not negative.
struct tridiagonal {
  std::vector<double> diagonal;
  std::vector<double> beside;
};

/// By bisection on a GPU, and else on the host. The type says how many digits are wanted.
std::vector<double> tridiagonal_values(execution& run, tridiagonal t, element_type type);

struct tridiagonal_pairs {
  std::vector<double> values;
  /// They are the leading rows and columns of this row-major matrix.
  handle vectors;
};

/// By divide and conquer.
tridiagonal_pairs tridiagonal_vectors(execution& run, tridiagonal t, element_type type,
                                      const milestones& watched);

} // namespace tilia::detail
