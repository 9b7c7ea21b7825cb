#pragma once

#include "solvers/sparse/direct.hpp"

#include <Eigen/Core>

#include <optional>

namespace tilia::detail {

using sparse_order = Eigen::PermutationMatrix<Eigen::Dynamic, Eigen::Dynamic, int>;

/// The new place of each row and column in an order of approximate minimum degree, for the pattern
/// of A + Aᵀ. Nothing if the Cholesky factor of that would be beyond the budget, which it finds
/// without going far beyond.
std::optional<sparse_order> order_within(const sparse_pattern& a, fill_budget most);

} // namespace tilia::detail
