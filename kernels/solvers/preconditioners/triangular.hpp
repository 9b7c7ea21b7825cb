#pragma once

#include "solvers/iterative/linear_operator.hpp"

#include <vector>

namespace tilia::detail {

/// A copy of a triangle. That of a unit one has no diagonal.
sparse_pointer triangle_of(const sparse_data& a, triangle part);

/// The Hermitian matrix that has the lower triangle of `a`.
sparse_pointer mirrored_lower_triangle(const sparse_data& a);

/// The operator that solves with some triangles of a matrix in turn. Their pivots are not zero.
operator_pointer substitution_operator(std::string name, const sparse_data& a,
                                       const std::vector<triangle>& parts);

} // namespace tilia::detail
