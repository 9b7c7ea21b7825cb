// The statement C = αAB + βC, in all its spellings.
#pragma once

#include "ir/node_pool.hpp"
#include "ir/step.hpp"

namespace tilia::detail {

/// In a sum with a product, replaces `0 * destination` by zero, so that the old value is not read.
void drop_zero_terms(node& root, const view& destination);

/// Rewrites each spelling of `C = ±αAB` to one form, and each of `C = ±αAB ± βC` to another, so
/// that they share two programs. One would do, but a test of β keeps a GPU's reads of C from
/// overlapping. New nodes go to `pool`.
void share_variant(output& work, node_pool& pool);

} // namespace tilia::detail
