#pragma once

#include "ir/tree.hpp"

#include <optional>

namespace tilia::detail {

/// The work of one kind of kernel: `destination = root`, where `root` is element-wise but for its
/// core, if it has one. The core's operands are element-wise, and do not overlap the destination.
struct step {
  view destination;
  node* root;
  node* core;
  /// If given, only the entries to which this gives a positive element number are stored.
  std::optional<view> mask = {};
};

inline bool is_product(const step& work) { return work.core != nullptr && is_product(*work.core); }

/// The mask of the diagonal and all below it.
inline view lower_mask(extent size) { return position_node(size, 1, {1, -1}).values; }

/// Turns a step into the one that does the same to the transposes.
inline void transpose(step& work) {
  work.destination = transposed(work.destination);
  if (work.mask)
    work.mask = transposed(*work.mask);
  transpose(*work.root);
}

} // namespace tilia::detail
