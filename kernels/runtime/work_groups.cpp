#include "runtime/work_groups.hpp"

#include <utility>

namespace tilia::detail {
namespace {

thread_local bool wants_small_groups = false;

class small_groups {
public:
  small_groups() = default;
  small_groups(const small_groups&) = delete;
  small_groups& operator=(const small_groups&) = delete;
  ~small_groups() { wants_small_groups = before_; }

private:
  bool before_ = std::exchange(wants_small_groups, true);
};

} // namespace

std::int64_t streaming_threads(const device_profile& device) {
  return device.limits.work_group_size >= 256 && !wants_small_groups ? 256 : 64;
}

void in_groups_that_fit(const std::function<void()>& queue) {
  try {
    queue();
  } catch (const group_too_large&) {
    const small_groups scope;
    queue();
  }
}

} // namespace tilia::detail
