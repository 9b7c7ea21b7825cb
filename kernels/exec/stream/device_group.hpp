// Which devices a statement's products run on.
#pragma once

#include "runtime/context.hpp"

#include <tilia/detail/node.hpp>

#include <vector>

namespace tilia::detail {

struct crew_member {
  context* device;
  /// Multiplications a second, as measured. It only matters beside another's.
  double speed;
};

/// Fastest first.
using crew = std::vector<crew_member>;

/// The devices that this thread shares products among, if the statement has a large one; else
/// `own`.
crew crew_for(const node& root, context& own);

/// Whether the whole crew, working in tiles from the host, is about as fast as its first member
/// with the operands in its own memory.
bool sharing_pays(const crew& devices, const node& root);

} // namespace tilia::detail
