#pragma once

#include "solvers/iterative/formula_queue.hpp"

namespace tilia::detail {

struct diagonal_entries {
  handle values;
  /// The sum of the magnitudes in each row.
  handle row_magnitudes;
};

diagonal_entries diagonal_of(formula_queue& queue, const sparse_data& a);

/// Throws `singular_error` if a row has an Inf or a NaN, or has a zero on the diagonal and is not
/// all zeros.
void check_diagonal(const char* function, formula_queue& queue, const diagonal_entries& diagonal);

/// The inverses of the diagonal entries, and 0 for those whose magnitude is at most `floor`.
term inverse_above(const diagonal_entries& diagonal, term floor);

/// An estimate of the largest eigenvalue of D⁻¹A, with a margin. `inverse` is D⁻¹.
double spectral_radius(formula_queue& queue, const sparse_data& a, const diagonal_entries& diagonal,
                       const view& inverse);

} // namespace tilia::detail
