// A batch is solved in one pass, which only vouches for the members that are clearly sound. Each of
// the others has Inf as the first entry of its result, and is then left to the solver of single
// systems.
//
// The pass scales each row by a power of two, so that its largest entry is near 1, and factors
// P·A = L·U. Rounding then changes entry (i, j) by a few u times the largest in column j of U. So
// with D the diagonal of those, the unknowns D·x have a relative error of about u·‖D·U⁻¹·L⁻¹‖,
// whatever the scales of the columns. One more right-hand side, the probe, estimates that norm as
// LINPACK does: each of its entries is 1 or -1, whichever adds to what it meets. Unlike a random
// one it cannot cancel at a tiny pivot. The estimate is the largest term of its back substitution.
#pragma once

#include "ir/types.hpp"

#include <cmath>
#include <limits>

namespace tilia::detail {

/// The largest estimate that is beyond doubt. Those of random matrices of lower rank are at least
/// ten times this.
inline double probe_limit(index order, element_type type) {
  return 1 / (8 * std::sqrt(static_cast<double>(order)) * epsilon_of(type));
}

/// The largest such pivot. Growth spoils the residual long before it spoils every digit.
inline double growth_limit(index order) { return 16 * static_cast<double>(order); }

/// As for a single Cholesky factor, the triangles must agree to half of their digits.
inline double symmetry_tolerance(element_type type) { return std::sqrt(epsilon_of(type)); }

} // namespace tilia::detail
