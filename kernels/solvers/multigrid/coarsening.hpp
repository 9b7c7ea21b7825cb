// Smoothed aggregation, by Vaněk, Mandel and Brezina.
#pragma once

#include "solvers/preconditioners/chebyshev.hpp"

namespace tilia::detail {

/// What the prolongator must be able to reproduce.
struct smooth_space {
  /// The unknowns at each point.
  index block;
  /// A row-major matrix with a row for each unknown. If it has no storage, a constant for each
  /// unknown of a point.
  handle vectors;
};

/// The prolongator to a level, or null if that has too few strong links for a coarser one to help.
/// `space` becomes that of the coarser.
sparse_pointer smoothed_prolongator(formula_queue& queue, const smoothed_matrix& level,
                                    smooth_space& space);

/// The diagonal of R·W·Rᴴ, for the diagonal matrix of some real weights.
handle restricted_weights(formula_queue& queue, const sparse_data& restriction,
                          const handle& weights);

} // namespace tilia::detail
