// The statement C = αAB + βC, in all its spellings.
#pragma once

#include "formula/step.hpp"

#include <deque>

namespace tilia::detail {

/// In a sum with a product, replaces `0 * destination` by zero, so that the old value is not read.
void drop_zero_terms(node& root, const view& destination);

/// If the step is `C = ±αAB ± βC` or a part of that, rewrites it to the one form for which α and β
/// are arguments, so that they all share a program. New nodes go to `pool`.
void share_variant(step& work, std::deque<node>& pool);

} // namespace tilia::detail
