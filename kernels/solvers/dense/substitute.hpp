#pragma once

#include "solvers/dense/operands.hpp"

namespace tilia::detail {

/// b = a⁻¹·b on a device, for that triangle of `a`, which is element-wise.
void substitute(execution& run, const term& a, triangle part, const view& b);

} // namespace tilia::detail
