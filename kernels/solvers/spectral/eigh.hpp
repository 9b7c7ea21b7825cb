#pragma once

#include "solvers/spectral/matrices.hpp"

namespace tilia::detail {

/// The eigenpairs of `scale` times a full, column-major Hermitian matrix, whose entries are of
/// moderate size. It overwrites that.
decomposition decompose_hermitian(execution& run, const scaled_matrix& a, wanted parts,
                                  const milestones& watched = {});

} // namespace tilia::detail
