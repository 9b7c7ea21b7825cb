// Which devices a statement's products run on.
#pragma once

#include "runtime/context.hpp"

#include <tilia/detail/node.hpp>

#include <vector>

namespace tilia::detail {

struct group_member {
  context* device;
  /// Multiplications a second, as measured. It only matters beside another's.
  double speed;
};

/// The devices that share a product, fastest first.
using device_group = std::vector<group_member>;

/// The devices that the options share products among, if the statement has a large one; else
/// `own`.
device_group device_group_for(const run_options& options, const node& root, context& own);

/// Whether the whole device group, working in blocks from the host, is about as fast as its first
/// member with the operands in its own memory.
bool sharing_pays(const device_group& devices, const node& root);

} // namespace tilia::detail
