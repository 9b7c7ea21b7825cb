#pragma once

#include "solvers/spectral/matrices.hpp"

#include <optional>

namespace tilia::detail {

/// The thin decomposition of `scale` times a matrix whose entries are of moderate size.
decomposition decompose_general(execution& run, const scaled_matrix& a, wanted parts,
                                const milestones& watched = {});

/// The shortest X that minimises ‖A·X − B‖, if A has a lower rank than its size allows.
std::optional<handle> solve_deficient(const view& a, const node& b);

} // namespace tilia::detail
