#pragma once

#include "runtime/opencl.hpp"
#include "runtime/profile.hpp"

namespace tilia::detail {

/// Gives each of PoCL's worker threads a core of its own, if it has one for every core that the
/// process may use and POCL_AFFINITY is not set. Left alone, Linux often wakes two on one core and
/// keeps them there, which halves the rate. Does nothing to other drivers.
void spread_workers(const cl::Context& context, const cl::Device& device,
                    const device_profile& profile);

} // namespace tilia::detail
