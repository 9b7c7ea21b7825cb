#include "ops/launch.hpp"

#include "ir/node_pool.hpp"
#include "ops/elementwise/elementwise.hpp"
#include "runtime/midway.hpp"

namespace tilia::detail {

shortfall launch(execution& run, const step& work, old_values old) {
  storage& destination = *work.destination.memory;
  const std::uint64_t writes = destination.device_writes();
  return shortfall_of([&] {
    try {
      const std::shared_ptr<const buffer> in_use = destination.bring_to(run, old);
      if (work.core != nullptr)
        work.core->op->core->launch(run, node_pool().copy(work));
      else
        assign_elementwise(run, node_pool().copy(work));
    } catch (const error& failure) {
      if (destination.device_writes() != writes)
        throw_midway(failure.what());
      throw;
    }
  });
}

} // namespace tilia::detail
