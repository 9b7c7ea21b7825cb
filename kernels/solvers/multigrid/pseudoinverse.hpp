#pragma once

#include <tilia/detail/handle.hpp>
#include <tilia/detail/sparse.hpp>

namespace tilia::detail {

/// A dense inverse of a small matrix, by the host. The matrix is first divided on both sides by the
/// roots of some real weights, and what is then below `floor` counts as its null space.
handle weighted_pseudoinverse(const sparse_data& a, const view& weights, double floor);

} // namespace tilia::detail
