// Where a statement runs: whole on one device, or in blocks on one or several.
#pragma once

#include "exec/stream/device_group.hpp"

namespace tilia::detail {

struct placement {
  device_group devices;
  bool in_blocks;
};

/// What a statement may do beyond running on its own device.
struct liberties {
  bool shares;
  bool reports;
};

placement place(const run_options& options, context& own, const view& destination, const node& root,
                liberties allowed);

} // namespace tilia::detail
