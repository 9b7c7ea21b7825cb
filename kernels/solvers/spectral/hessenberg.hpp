#pragma once

#include "solvers/spectral/matrices.hpp"

namespace tilia::detail {

/// Turns a column-major matrix A into Qᴴ·A·Q, which is zero below its first subdiagonal. In place
/// of those zeros are Q's reflectors, as QR leaves them in the rows from 1 on.
void reduce_to_hessenberg(execution& run, const view& a, const milestones& watched);

} // namespace tilia::detail
