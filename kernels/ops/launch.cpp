#include "ops/launch.hpp"

#include "ir/node_pool.hpp"
#include "ops/elementwise/elementwise.hpp"
#include "ops/exact/emulation.hpp"
#include "ops/exact/exact_product.hpp"
#include "ops/gemm/gemm.hpp"
#include "ops/reduce/reduce.hpp"
#include "ops/scan/scan.hpp"
#include "runtime/work_groups.hpp"

namespace tilia::detail {

namespace {

void launch_product(context& device, const step& work) {
  if (suits_exact_engine(device, work))
    multiply_exactly(device, work);
  else if (!multiply_by_emulation(device, work))
    multiply(device, work);
}

void launch_kernels(context& device, const step& work) {
  if (work.core == nullptr)
    assign_elementwise(device, work);
  else if (is_product(work))
    launch_product(device, work);
  else if (is_reduction(*work.core))
    reduce_rows(device, work);
  else
    scan_column(device, work);
}

} // namespace

void launch(context& device, const step& work, old_values old) {
  const std::shared_ptr<const buffer> in_use = work.destination.memory->bring_to(device, old);
  in_groups_that_fit([&] { launch_kernels(device, node_pool().copy(work)); });
  work.destination.memory->written_on(device);
}

} // namespace tilia::detail
