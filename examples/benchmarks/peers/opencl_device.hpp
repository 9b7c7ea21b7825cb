#pragma once

#include <CL/opencl.hpp>
#include <tilia/opencl.hpp>

namespace benchmarks {

/// The device that Tilia is using, for the peers that run on OpenCL.
inline cl::Device same_device() { return cl::Device(native_device(tilia::current_device()), true); }

} // namespace benchmarks
