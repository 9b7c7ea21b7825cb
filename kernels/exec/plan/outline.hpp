#pragma once

#include "runtime/options.hpp"
#include "runtime/replay_table.hpp"

#include <tilia/detail/node.hpp>

namespace tilia::detail {

/// Outlines `destination = root` in one pass. False if its launches cannot be replayed, as when it
/// uses the user's memory on the host.
bool outline_statement(const run_options& options, const view& destination, const node& root,
                       statement_outline& into);

} // namespace tilia::detail
