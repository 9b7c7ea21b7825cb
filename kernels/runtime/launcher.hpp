#pragma once

#include "runtime/kernel_call.hpp"
#include "runtime/launch_log.hpp"
#include "runtime/opencl.hpp"

#include <atomic>
#include <mutex>

namespace tilia::detail {

/// An in-order queue. One that keeps times takes longer for each launch.
cl::CommandQueue new_queue(const cl::Context& context, const cl::Device& device, bool keeps_times);

/// Puts kernels on one queue, with as few calls of the driver as it can.
class launcher {
public:
  launcher(cl::CommandQueue queue, launch_log& log) : queue_(std::move(queue)), log_(&log) {}

  /// Gives OpenCL's status. If `timed` is not null, it gets an event that has the kernel's times.
  cl_int enqueue(const cl::Kernel& kernel, const launch_size& size, cl::Event* timed);

  /// Keeps a program that never waits from queueing without bound: every so many launches are
  /// marked, and the host waits for the previous mark.
  void count_launch(std::uint64_t number);

  /// Starts what is queued, once that is enough work for the host to overlap with. A flush costs a
  /// fifth of a launch.
  void flush_after(double bytes, double operations);

private:
  cl::CommandQueue queue_;
  launch_log* log_;
  std::atomic<index> unflushed_{0};
  std::mutex mutex_;
  cl::CommandQueue timed_queue_;
  cl::Event last_mark_;
};

} // namespace tilia::detail
