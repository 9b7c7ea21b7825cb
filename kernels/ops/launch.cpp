#include "ops/launch.hpp"

#include "ir/node_pool.hpp"
#include "ops/elementwise/elementwise.hpp"
#include "ops/exact/emulation.hpp"
#include "ops/exact/exact_product.hpp"
#include "ops/gemm/gemm.hpp"
#include "ops/reduce/reduce.hpp"
#include "ops/scan/scan.hpp"
#include "runtime/midway.hpp"

namespace tilia::detail {

namespace {

void launch_product(execution& run, const step& work) {
  if (suits_exact_engine(run, work))
    multiply_exactly(run, work);
  else if (!multiply_by_emulation(run, work))
    multiply(run, work);
}

void launch_kernels(execution& run, const step& work) {
  if (work.core == nullptr)
    assign_elementwise(run, work);
  else if (is_product(work))
    launch_product(run, work);
  else if (is_reduction(*work.core))
    reduce_rows(run, work);
  else
    scan_column(run, work);
}

} // namespace

shortfall launch(execution& run, const step& work, old_values old) {
  storage& destination = *work.destination.memory;
  const std::uint64_t writes = destination.device_writes();
  return shortfall_of([&] {
    try {
      const std::shared_ptr<const buffer> in_use = destination.bring_to(run, old);
      launch_kernels(run, node_pool().copy(work));
    } catch (const error& failure) {
      if (destination.device_writes() != writes)
        throw_midway(failure.what());
      throw;
    }
  });
}

} // namespace tilia::detail
