#include "elementwise/elementwise.hpp"

#include "formula/emitter.hpp"
#include "runtime/rounding.hpp"

namespace tilia::detail {

void assign_elementwise(context& device, step work) {
  if (!runs_along_rows(work.destination))
    transpose(work);
  const extent size = work.destination.size;
  constexpr index threads = 64;
  emitter functions(device);
  functions.store(work);
  kernel_call call("elementwise");
  call.define("THREADS", threads).pass(size.rows).pass(size.columns);
  functions.add_to(call);
  device.launch(call.include("elementwise/elementwise.cl"),
                {parts_in(count_of(size), threads), threads});
}

} // namespace tilia::detail
