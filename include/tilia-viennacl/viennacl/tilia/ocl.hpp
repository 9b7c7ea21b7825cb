// ViennaCL's numbered contexts, programs and kernels, on Tilia's own.
#pragma once

#include <viennacl/tilia/devices.hpp>

#include <algorithm>
#include <map>
#include <memory>
#include <mutex>
#include <optional>
#include <string>
#include <vector>

#define VIENNACL_ERR_CHECK(status) tilia::check_status(status)

namespace viennacl::backend {
class mem_handle;
}

namespace viennacl::ocl {

class context;
inline context& current_context();

using local_mem = tilia::local_memory;

/// An OpenCL object, which Tilia owns unless `owner` does.
template <class Object> struct handle {
  Object object{};
  std::shared_ptr<void> owner = {};

  static ocl::context& context() { return current_context(); }
  Object get() const { return object; }
  operator Object() const { return object; }
};

/// One of the user's kernels, with its sizes and arguments.
class kernel {
public:
  kernel(tilia::program owner, std::string name)
      : owner_(std::move(owner)), name_(std::move(name)) {
    // ViennaCL's own defaults, on which kernels that loop over their work rely.
    const bool cpu = tilia::current_device().type() == tilia::device_type::cpu;
    size_ = {{cpu ? 128U : 128U * 128U}, {cpu ? 1U : 128U}};
  }

  const std::string& name() const { return name_; }
  std::size_t global_work_size(std::size_t dimension = 0) const {
    return dimension < size_.global.size() ? size_.global[dimension] : 0;
  }
  std::size_t local_work_size(std::size_t dimension = 0) const {
    return dimension < size_.local.size() ? size_.local[dimension] : 0;
  }
  void global_work_size(std::size_t dimension, std::size_t size) {
    widen(dimension).global[dimension] = size;
  }
  void local_work_size(std::size_t dimension, std::size_t size) {
    widen(dimension).local[dimension] = size;
  }

  template <class X> void arg(std::size_t position, const X& x) {
    arguments_.resize(std::max(arguments_.size(), position + 1));
    // Const or not, the kernel may write. A range stands for its whole buffer.
    if constexpr (tilia::detail::is_stored<X>)
      arguments_[position] = {x.owner().memory, true, {}, 0, x.resolve().type};
    else if constexpr (std::is_same_v<X, backend::mem_handle>)
      arguments_[position] = {x.memory(), true, {}, 0};
    else if constexpr (std::is_same_v<X, handle<cl_mem>>)
      arg(position, x.get());
    else
      arguments_[position] = tilia::detail::argument_of(x);
  }

  template <class... Arguments> kernel& operator()(const Arguments&... arguments) {
    [[maybe_unused]] std::size_t position = 0;
    (arg(position++, arguments), ...);
    return *this;
  }

  void launch() const { owner_.launch_with(name_, size_, arguments_); }

private:
  tilia::work_size& widen(std::size_t dimension) {
    for (auto* sizes : {&size_.global, &size_.local})
      sizes->resize(std::max(sizes->size(), dimension + 1), 1);
    return size_;
  }

  tilia::program owner_;
  std::string name_;
  tilia::work_size size_;
  std::vector<tilia::detail::kernel_argument> arguments_;
};

/// A named program, and its kernels.
class program {
public:
  program(tilia::program own, std::string name) : own_(std::move(own)), name_(std::move(name)) {}
  const std::string& name() const { return name_; }
  kernel& get_kernel(const std::string& name) {
    return kernels_.try_emplace(name, own_, name).first->second;
  }

  /// Names one of this program's kernels that the user has already made.
  kernel& add_kernel(cl_kernel made, const std::string& name) {
    return kernels_
        .try_emplace(name, own_, text_from(clGetKernelInfo, made, CL_KERNEL_FUNCTION_NAME))
        .first->second;
  }

private:
  tilia::program own_;
  std::string name_;
  std::map<std::string, kernel> kernels_;
};

/// A device's queue.
struct command_queue {
  tilia::device owner;
  ocl::handle<cl_command_queue> handle() const { return {native_queue(owner)}; }
  void finish() const { clFinish(handle()); }
  void flush() const { clFlush(handle()); }
};

/// A list of devices, of which one is current. Objects follow a switch, so contexts share them.
class context {
public:
  const std::vector<device>& devices() const {
    const std::scoped_lock lock(mutex_);
    if (devices_.empty())
      devices_ = devices_where([](const device&) { return true; });
    return devices_;
  }
  std::size_t device_num() const { return devices().size(); }
  device current_device() const {
    const std::scoped_lock lock(mutex_);
    return is_current() ? device(tilia::current_device()) : chosen_.value_or(devices().front());
  }

  void switch_device(std::size_t number) {
    switch_device(numbered_in(devices(), number, "device"));
  }
  void switch_device(const device& wanted) {
    const auto found = std::find(devices().begin(), devices().end(), wanted);
    if (found == devices().end())
      throw tilia::device_error("switch_device: " + wanted.name() + " is not in this context");
    const std::scoped_lock lock(mutex_);
    chosen_ = *found;
    if (this == &numbered(0)) // in which every new thread begins
      tilia::set_default_device(found->handle());
    if (is_current())
      tilia::switch_device(found->handle());
  }

  void set_devices(std::vector<device> members) {
    if (members.empty())
      throw tilia::device_error("this context would have no device");
    devices_ = std::move(members);
    switch_device(0);
  }

  void add_device(const device& member) {
    const std::scoped_lock lock(mutex_);
    if (devices_.empty())
      set_devices({member});
    // NOLINTNEXTLINE(modernize-use-ranges): C++17
    if (std::find(devices_.begin(), devices_.end(), member) == devices_.end())
      devices_.push_back(member);
  }
  void add_device(cl_device_id id) { add_device(device(id)); }

  /// The number of the current device's platform. Setting it chooses that platform's devices.
  std::size_t platform_index() const {
    const std::vector<platform> all = get_platforms();
    std::size_t number = 0;
    while (number + 1 < all.size() && all[number].id() != current_device().platform())
      ++number;
    return number;
  }
  void platform_index(std::size_t number) { set_devices(platform(number).devices()); }

  /// A buffer, which lasts as long as any copy of the result. It begins with the bytes at `host`.
  ocl::handle<cl_mem> create_memory(cl_mem_flags flags, std::size_t bytes,
                                    void* host = nullptr) const {
    if (host != nullptr && (flags & CL_MEM_USE_HOST_PTR) == 0)
      flags |= CL_MEM_COPY_HOST_PTR;
    cl_int status = CL_SUCCESS;
    cl_mem made = clCreateBuffer(handle(), flags, bytes, host, &status);
    tilia::check_status(status);
    return {made, std::shared_ptr<void>(made, clReleaseMemObject)};
  }

  program& add_program(const std::string& source, const std::string& name) {
    return programs_.emplace(name, program(tilia::program(source, options_), name))->second;
  }
  program& add_program(cl_program built, const std::string& name) {
    return programs_.emplace(name, program(tilia::program(built, current_device().handle()), name))
        ->second;
  }
  // NOLINTNEXTLINE(readability-container-contains): C++17
  bool has_program(const std::string& name) const { return programs_.count(name) != 0; }
  program& get_program(const std::string& name) {
    if (!has_program(name))
      throw tilia::device_error("get_program: no program was added as \"" + name + '"');
    return programs_.lower_bound(name)->second;
  }
  kernel& get_kernel(const std::string& program_name, const std::string& name) {
    return get_program(program_name).get_kernel(name);
  }
  void delete_program(const std::string& name) { programs_.erase(name); }
  void build_options(const std::string& options) { options_ = options; }
  const std::string& build_options() const { return options_; }
  /// It is only remembered: Tilia has a cache of its own.
  void cache_path(const std::string& path) { cache_path_ = path; }
  const std::string& cache_path() const { return cache_path_; }

  /// A device has one queue, which every number names.
  command_queue get_queue() const { return {current_device().handle()}; }
  command_queue current_queue() const { return get_queue(); }
  command_queue get_queue(cl_device_id id, std::size_t /*number*/ = 0) const {
    for (const device& member : devices())
      if (member.id() == id)
        return {member.handle()};
    throw tilia::device_error("get_queue: the device is not in this context");
  }
  template <class Device> void add_queue(const Device& /*owner*/) {}
  void switch_queue(std::size_t /*number*/) {}
  void switch_queue(const command_queue& queue) { switch_device(queue.owner); }

  ocl::handle<cl_context> handle() const { return {native_context(current_device().handle())}; }

  static context& numbered(long number) {
    static auto* const all = new std::map<long, context>; // never destroyed, like Tilia's devices
    const std::scoped_lock lock(mutex_);
    return (*all)[number];
  }
  static context& current() { return numbered(current_number); }
  static void make_current(long number) {
    const std::scoped_lock lock(mutex_);
    current().chosen_ = current().current_device();
    const device next = numbered(number).current_device();
    current_number = number;
    tilia::switch_device(next.handle());
  }

private:
  bool is_current() const { return this == &current(); }

  static inline thread_local long current_number = 0;
  static inline std::recursive_mutex mutex_;
  mutable std::vector<device> devices_;
  std::optional<device> chosen_;
  std::string options_, cache_path_;
  std::multimap<std::string, program> programs_; // never replaced: kernels refer to them
};

inline context& current_context() { return context::current(); }
inline context& get_context(long number) { return context::numbered(number); }
inline void switch_context(long number) { context::make_current(number); }
inline device current_device() { return tilia::current_device(); }
inline void switch_device(const device& wanted) { current_context().switch_device(wanted); }
inline command_queue get_queue() { return current_context().get_queue(); }
inline command_queue get_queue(const device& owner, std::size_t number = 0) {
  return current_context().get_queue(owner.id(), number);
}
inline kernel& get_kernel(const std::string& program_name, const std::string& name) {
  return current_context().get_kernel(program_name, name);
}

inline void enqueue(const kernel& queued) { queued.launch(); }
inline void enqueue(const kernel& queued, const command_queue& queue) {
  const tilia::scoped_device scope(queue.owner);
  queued.launch();
}

inline void setup_context(long number, const std::vector<device>& members) {
  get_context(number).set_devices(members);
}
inline void setup_context(long number, const device& member) {
  setup_context(number, std::vector{member});
}
inline void setup_context(long number, const std::vector<cl_device_id>& ids) {
  setup_context(number, std::vector<device>(ids.begin(), ids.end()));
}

/// In the user's own context, with a queue for each device.
inline void setup_context(long number, cl_context owner, const std::vector<cl_device_id>& ids,
                          const std::vector<cl_command_queue>& queues) {
  std::vector<device> members;
  members.reserve(ids.size());
  for (std::size_t i = 0; i < ids.size(); ++i)
    members.emplace_back(tilia::adopt_device(owner, ids[i], numbered_in(queues, i, "queue")));
  setup_context(number, members);
}
inline void setup_context(long number, cl_context owner, cl_device_id id, cl_command_queue queue) {
  setup_context(number, owner, std::vector{id}, std::vector{queue});
}

inline void set_context_device_type(long number, cl_device_type type) {
  setup_context(number, devices_where([&](const device& d) {
                  return type == CL_DEVICE_TYPE_DEFAULT || (d.type() & type) != 0;
                }));
}
inline void set_context_device_type(long number, gpu_tag /*type*/) {
  set_context_device_type(number, CL_DEVICE_TYPE_GPU);
}
inline void set_context_device_type(long number, cpu_tag /*type*/) {
  set_context_device_type(number, CL_DEVICE_TYPE_CPU);
}
inline void set_context_device_type(long number, accelerator_tag /*type*/) {
  set_context_device_type(number, CL_DEVICE_TYPE_ACCELERATOR);
}
inline void set_context_device_type(long number, default_tag /*type*/) {
  set_context_device_type(number, CL_DEVICE_TYPE_DEFAULT);
}
inline void set_context_platform_index(long number, std::size_t index) {
  get_context(number).platform_index(index);
}
inline void set_context_device_num(long number, std::size_t most) {
  std::vector<device> members = get_context(number).devices();
  while (members.size() > most)
    members.pop_back();
  setup_context(number, members);
}

} // namespace viennacl::ocl
