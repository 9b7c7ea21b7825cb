#pragma once

#include "runtime/replay_table.hpp"

#include <tilia/detail/node.hpp>

namespace tilia::detail {

/// Outlines `destination = root` in one pass. False if it has a core, whose plan may depend on its
/// numbers, or uses the user's memory on the host.
bool outline_statement(const view& destination, const node& root, statement_outline& into);

} // namespace tilia::detail
