#pragma once

#include <CL/opencl.hpp>
#include <tilia/device.hpp>

#include <stdexcept>
#include <vector>

namespace benchmarks {

/// The device that Tilia is using, for the peers that run on OpenCL.
inline cl::Device same_device() {
  std::vector<cl::Platform> platforms;
  cl::Platform::get(&platforms);
  for (const cl::Platform& platform : platforms) {
    std::vector<cl::Device> devices;
    platform.getDevices(CL_DEVICE_TYPE_ALL, &devices);
    for (const cl::Device& device : devices)
      if (device.getInfo<CL_DEVICE_NAME>() == tilia::current_device().name())
        return device;
  }
  throw std::runtime_error("Tilia's device is not among OpenCL's");
}

} // namespace benchmarks
