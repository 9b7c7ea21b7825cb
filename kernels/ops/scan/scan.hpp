#pragma once

#include "runtime/execution.hpp"

#include <tilia/detail/view.hpp>

namespace tilia::detail {

/// Queues the sums of the entries before each entry of a column. They may replace it.
void scan_exclusively(execution& run, const view& counts, const view& sums);

} // namespace tilia::detail
