// The parts of a kernel that every way of reducing a step has.
#pragma once

#include "codegen/emitter.hpp"
#include "ir/step.hpp"

namespace tilia::detail {

/// What is computed for each entry: a reduction's operand, or all of an element-wise output.
inline node& entries_of(const output& work) {
  return work.core != nullptr ? work.core->left() : *work.root;
}

/// That as the type which its fold takes, or with its destination.
emitter::value entry_value(const output& work);

/// Adds each output's fold under the number of its entries' value, and defines EACH_FOLD.
void add_folds(kernel_call& call, step work);

} // namespace tilia::detail
