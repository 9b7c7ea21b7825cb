#include <tilia/plan.hpp>

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <ostream>

namespace tilia {
namespace {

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

} // namespace tilia
