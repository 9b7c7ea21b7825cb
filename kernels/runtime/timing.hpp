// The launches that a profile or the trace is waiting to time.
#pragma once

#include "runtime/opencl.hpp"

#include <tilia/diagnostics.hpp>

#include <vector>

namespace tilia::detail {

struct timed_launch {
  kernel_time kernel;
  cl::Event event;

  /// In nanoseconds of the device's clock, once it is done. It is 0 if the queue keeps no times.
  cl_ulong time_of(cl_profiling_info moment) const {
    cl_ulong ticks = 0;
    return event.getProfilingInfo(moment, &ticks) == CL_SUCCESS ? ticks : 0;
  }
  cl_ulong start() const { return time_of(CL_PROFILING_COMMAND_START); }
  cl_ulong end() const { return time_of(CL_PROFILING_COMMAND_END); }
};

struct timed_launches {
  std::vector<timed_launch> all;
};

bool is_tracing();
void add_to_trace(const timed_launch& launched);
/// Writes those that are done.
void update_trace();

} // namespace tilia::detail
