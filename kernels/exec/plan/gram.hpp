// Products of a matrix with its own transpose, of which only a triangle need be computed.
#pragma once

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

} // namespace tilia::detail
