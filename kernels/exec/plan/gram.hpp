// Products of a matrix with its own transpose, of which only a triangle need be computed.
#pragma once

#include "runtime/execution.hpp"

#include <tilia/detail/node.hpp>

#include <vector>

namespace tilia::detail {

inline node& unconjugated(node& n) { return n.is(op::conj) ? n.left() : n; }

/// Whether a node is such a product, and must be mirrored. A small real one is exactly symmetric
/// as it is, because every method that it can reach adds the same terms in the same order.
bool is_gram(const node& n);

/// Whether just one of its two operands is conjugated.
bool is_hermitian_gram(const node& product);

/// Strips of columns, each from the diagonal down, that cover the lower triangle with little more.
std::vector<window> lower_strips(extent size);

/// The parts of a lower triangle that each take one product. A GPU's products skip the tiles
/// outside a triangle, so there it is whole.
std::vector<window> triangle_parts(const execution& run, extent size);

} // namespace tilia::detail
