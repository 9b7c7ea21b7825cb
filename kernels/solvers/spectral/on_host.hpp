// What Eigen computes on the host, in double. Each takes a finite matrix of moderate size, and
// gives results of its precision.
#pragma once

#include <tilia/detail/spectral.hpp>

#include <span>
#include <vector>

namespace tilia::detail {

/// It reads the lower triangle.
decomposition eigh_on_host(const view& a, wanted parts);
decomposition svd_on_host(const view& a, wanted parts);

/// Replaces the diagonal of a symmetric tridiagonal matrix by its eigenvalues. `vectors` gets
/// theirs, row-major.
void diagonalize_on_host(std::span<double> diagonal, std::span<const double> beside,
                         double* vectors);

} // namespace tilia::detail
