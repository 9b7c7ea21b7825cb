#include "runtime/workspace_tally.hpp"

#include <tilia/plan.hpp>

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <ostream>

namespace tilia {
namespace {

thread_local plan* being_recorded = nullptr;
thread_local std::size_t live_workspace = 0;

std::string listed(const std::vector<std::string>& names) {
  return names.empty() ? "none" : fmt::format("{}", fmt::join(names, ", "));
}

} // namespace

std::ostream& operator<<(std::ostream& out, const plan& recorded) {
  if (!recorded.tiles.empty())
    out << fmt::format("tiles: {}\n", recorded.tiles.size());
  return out << fmt::format(
             "kernels: {}\nproducts: {}\ntemporaries: {}\nworkspace: {} bytes\nbuilds: {}\n",
             listed(recorded.kernels), listed(recorded.methods), recorded.temporaries,
             recorded.workspace_bytes, recorded.builds);
}

detail::recording::recording(plan& into) : previous_(being_recorded) { being_recorded = &into; }

detail::recording::~recording() { being_recorded = previous_; }

plan* detail::recording::current() { return being_recorded; }

detail::workspace_tally::workspace_tally(std::size_t bytes) : bytes_(bytes) {
  live_workspace += bytes;
  if (being_recorded != nullptr)
    being_recorded->workspace_bytes = std::max(being_recorded->workspace_bytes, live_workspace);
}

detail::workspace_tally::~workspace_tally() { live_workspace -= bytes_; }

} // namespace tilia
