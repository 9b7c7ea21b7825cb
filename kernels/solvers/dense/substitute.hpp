#pragma once

#include "solvers/dense/operands.hpp"

namespace tilia::detail {

/// b = a⁻¹·b on the thread's device, for that triangle of `a`.
void substitute(const operand& a, triangle part, const view& b);

} // namespace tilia::detail
