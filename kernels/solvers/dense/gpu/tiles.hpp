// Triangular solves and Cholesky's panels on a GPU. On NVIDIA's cards the work-groups of one launch
// wait for each other's tiles, so that a launch can take many columns.
#pragma once

#include "runtime/execution.hpp"
#include "solvers/dense/operands.hpp"

namespace tilia::detail {

/// Whether a work-group may wait for one that started before it.
inline bool can_await_earlier_groups(const device_profile& device) {
  return device.type != device_type::cpu && device.compute_capability >= 70;
}

/// The side of the largest triangle for one launch that solves for so many right-hand sides, or
/// that factors a panel of so many rows.
index largest_triangle(const device_profile& device, element_type type, index sides);

/// b = a⁻¹·b, for that triangle of `a`.
void substitute_by_tiles(execution& run, const operand& a, triangle part, const view& b);

/// Cholesky's factorization of the top square of a panel, and the solve for the rows below it. It
/// is only a square unless the device `can_await_earlier_groups`.
void factor_by_tiles(execution& run, const view& panel);

} // namespace tilia::detail
