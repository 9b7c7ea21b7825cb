#pragma once

#include "ir/tree.hpp"

namespace tilia::detail {

/// The work of one kind of kernel: `destination = root`, where `root` is element-wise but for its
/// core, if it has one. The core's operands are element-wise, and do not overlap the destination.
struct step {
  view destination;
  node* root;
  node* core;
};

inline bool is_product(const step& work) { return work.core != nullptr && is_product(*work.core); }

/// Turns a step into the one that does the same to the transposes.
inline void transpose(step& work) {
  work.destination = transposed(work.destination);
  transpose(*work.root);
}

} // namespace tilia::detail
