#include "runtime/affinity.hpp"

#include <sched.h>

#include <chrono>
#include <condition_variable>
#include <cstdlib>
#include <mutex>
#include <vector>

namespace tilia::detail {

#ifdef __linux__
namespace {

struct meeting {
  std::mutex mutex;
  std::condition_variable arrival;
  std::vector<std::size_t> cores;
  std::size_t arrived = 0;
};

/// Runs on a worker, and holds it until all have come, so that no worker runs this twice.
void CL_CALLBACK take_a_core(void* argument) {
  meeting& all = **static_cast<meeting**>(argument);
  std::unique_lock lock(all.mutex);
  cpu_set_t own;
  CPU_ZERO(&own);
  CPU_SET(all.cores[all.arrived++], &own);
  all.arrival.notify_all();
  if (all.arrival.wait_for(lock, std::chrono::milliseconds(100),
                           [&] { return all.arrived == all.cores.size(); }))
    sched_setaffinity(0, sizeof own, &own);
}

} // namespace

void spread_workers(const cl::Context& context, const cl::Device& device,
                    const device_profile& profile) {
  cpu_set_t allowed;
  if (profile.platform != "Portable Computing Language" || profile.type != device_type::cpu ||
      profile.limits.compute_units < 2 || std::getenv("POCL_AFFINITY") != nullptr ||
      sched_getaffinity(0, sizeof allowed, &allowed) != 0)
    return;
  meeting all;
  for (std::size_t core = 0; core < CPU_SETSIZE; ++core)
    if (CPU_ISSET(core, &allowed))
      all.cores.push_back(core);
  if (all.cores.size() != profile.limits.compute_units)
    return;
  // Statuses are ignored: a failure here costs only speed.
  const cl::CommandQueue queue(context, device, CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE);
  meeting* address = &all;
  for (std::size_t worker = 0; worker < all.cores.size(); ++worker)
    clEnqueueNativeKernel(queue(), take_a_core, &address, sizeof(void*), 0, nullptr, nullptr, 0,
                          nullptr, nullptr);
  queue.finish();
}
#else
void spread_workers(const cl::Context&, const cl::Device&, const device_profile&) {}
#endif

} // namespace tilia::detail
