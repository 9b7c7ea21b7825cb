#pragma once

#include <cstddef>

namespace tilia::detail {

/// Counts some bytes of workspace, while it lives, towards the peak in this thread's recorded plan.
class workspace_tally {
public:
  explicit workspace_tally(std::size_t bytes);
  workspace_tally(const workspace_tally&) = delete;
  workspace_tally& operator=(const workspace_tally&) = delete;
  ~workspace_tally();

private:
  std::size_t bytes_;
};

} // namespace tilia::detail
