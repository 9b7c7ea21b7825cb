#include <tilia/plan.hpp>

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <ostream>

namespace tilia {
namespace {

thread_local plan* being_recorded = nullptr;

std::string listed(const std::vector<std::string>& names) {
  return names.empty() ? "none" : fmt::format("{}", fmt::join(names, ", "));
}

} // namespace

std::ostream& operator<<(std::ostream& out, const plan& recorded) {
  return out << fmt::format("kernels: {}\nproducts: {}\ntemporaries: {}\nworkspace: {} bytes\n",
                            listed(recorded.kernels), listed(recorded.methods),
                            recorded.temporaries, recorded.workspace_bytes);
}

detail::recording::recording(plan& into) : previous_(being_recorded) { being_recorded = &into; }

detail::recording::~recording() { being_recorded = previous_; }

plan* detail::recording::current() { return being_recorded; }

} // namespace tilia
