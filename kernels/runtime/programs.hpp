#pragma once

#include "runtime/kernel_call.hpp"
#include "runtime/opencl.hpp"
#include "runtime/profile.hpp"

#include <tilia/plan.hpp>

#include <atomic>
#include <cstdint>
#include <map>
#include <mutex>
#include <string>

namespace tilia::detail {

struct built_kernel {
  /// Held while the kernel is built, and from its first argument to its enqueue.
  std::mutex mutex;
  std::atomic<bool> is_built{false};
  cl::Kernel kernel;
  std::size_t largest_group = 0;
  /// What each argument was last set to: a number, or the buffer with that serial number.
  struct set_argument {
    bool is_set;
    std::uint64_t serial;
    decltype(kernel_call::argument::number) number;
  };
  std::vector<set_argument> arguments;

  /// Sets the arguments that have changed.
  void set_arguments(const kernel_call& call);
};

/// Throws `device_error`, with the build log, if the source does not build. `what` names it there.
/// The build is counted in `recorded`, unless that is null.
cl::Program build_program(const cl::Context& context, const cl::Device& device,
                          const std::string& source, const std::string& options,
                          const std::string& what, plan* recorded);

/// One device's kernels, each built at its first use or read from the cache on disk.
class programs {
public:
  programs(cl::Context context, cl::Device device, const device_profile& profile)
      : context_(std::move(context)), device_(std::move(device)), profile_(&profile) {}

  /// Throws `device_error`, with the build log, if the source does not build.
  built_kernel& kernel_for(const kernel_call& call, plan* recorded);

private:
  cl::Program load_or_build(const kernel_call& call, plan* recorded) const;

  cl::Context context_;
  cl::Device device_;
  const device_profile* profile_;
  std::mutex mutex_;
  std::map<key_hash, built_kernel> kernels_;
};

} // namespace tilia::detail
