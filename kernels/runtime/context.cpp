#include "runtime/context.hpp"

#include "runtime/affinity.hpp"
#include "runtime/buffer_pool.hpp"
#include "runtime/execution.hpp"
#include "runtime/launcher.hpp"
#include "runtime/log.hpp"
#include "runtime/opencl.hpp"
#include "runtime/pinned_transfer.hpp"
#include "runtime/process.hpp"
#include "runtime/programs.hpp"
#include "runtime/timing.hpp"

#include <tilia/detail/storage.hpp>
#include <tilia/error.hpp>
#include <tilia/plan.hpp>

#include <fmt/core.h>

#include <algorithm>
#include <cstring>
#include <utility>

namespace tilia::detail {
namespace {

thread_local bool thread_ended = false;

/// The devices on which a thread has queued work. It waits for them as it ends, which for the main
/// thread is before any static destructor: a driver that is still compiling does not survive those.
class thread_work {
public:
  thread_work() = default;
  thread_work(const thread_work&) = delete;
  thread_work& operator=(const thread_work&) = delete;
  ~thread_work() {
    thread_ended = true;
    for (context* device : devices_)
      device->finish_later();
  }

  void add(context& device) {
    if (std::ranges::find(devices_, &device) == devices_.end())
      devices_.push_back(&device);
  }

  void finish() {
    for (; !devices_.empty(); devices_.pop_back())
      devices_.back()->finish();
  }

private:
  std::vector<context*> devices_;
};

thread_work& this_thread_work() {
  thread_local thread_work work;
  return work;
}

/// Whether a transfer is large enough for pinned memory to pay.
bool suits_pinned_memory(const device_profile& device, std::size_t bytes) {
  return !device.shares_host_memory && bytes >= std::size_t{4} << 20;
}

void log_transfer(const device_profile& device, const buffer& memory, std::size_t bytes,
                  const char* way) {
  if (is_logging() && !memory.host())
    log_line(fmt::format("transfer of {} bytes {} {}", bytes, way, device.name));
}

} // namespace

struct context::opened {
  opened(context& owner, const cl::Context& made, cl_command_queue given)
      : native(made), device(owner.id(), true),
        queue(given != nullptr ? cl::CommandQueue(given, true)
                               : new_queue(made, device, is_tracing())),
        launches(queue, owner.log_),
        pool(
            made, owner.profile(), [&owner] { return owner.copies().evict_one(owner); },
            [this, &owner] { owner.log_.settle("clFinish", [&] { return queue.finish(); }); }),
        kernels(made, device, owner.profile()), transfers(made, device) {
    watch_process();
  }

  cl::Context native;
  cl::Device device;
  cl::CommandQueue queue;
  launcher launches;
  buffer_pool pool;
  programs kernels;
  pinned_transfer transfers;
};

context::context(cl_device_id device, device_profile profile)
    : device_(device), profile_(std::move(profile)) {
  group_counters_->write_on_host(); // so that no kernel is needed to clear it
}

context::context(cl_device_id device, device_profile profile, cl_context owner,
                 cl_command_queue queue)
    : context(device, std::move(profile)) {
  opened_ = std::make_unique<opened>(*this, cl::Context(owner, true), queue);
  claim_ = std::make_shared<bool>();
}

bool context::close_if_unclaimed() {
  if (claim_.use_count() != 1)
    return false;
  finish();
  trim_to(0);
  if (memory_used().now != 0 || !copies_.empty())
    return false;
  const std::scoped_lock lock(opening_);
  is_closed_ = true;
  ready_ = nullptr;
  opened_.reset();
  return true;
}

cl_context context::native() { return open().native(); }

cl_command_queue context::queue() { return open().queue(); }

context::~context() = default;

context::opened& context::open() {
  check_not_forked();
  if (opened* const ready = ready_.load(std::memory_order_acquire))
    return *ready;
  const std::scoped_lock lock(opening_);
  if (!opened_) {
    const cl::Device device(device_, true);
    cl_int status = CL_SUCCESS;
    const cl::Context created(device, nullptr, nullptr, nullptr, &status);
    check(status, "clCreateContext");
    spread_workers(created, device, profile_);
    opened_ = std::make_unique<opened>(*this, created, nullptr);
  }
  ready_ = opened_.get();
  return *opened_;
}

std::shared_ptr<buffer> context::lease(std::size_t bytes) { return open().pool.lease(bytes); }

std::shared_ptr<buffer> context::adopt(std::shared_ptr<std::byte> host, std::size_t bytes,
                                       bool read_only) {
  return open().pool.adopt(std::move(host), bytes, read_only);
}

void context::trim_to(std::size_t bytes) { open().pool.trim_to(bytes); }

memory_use context::memory_used() { return open().pool.use(); }

void context::build(const kernel_call& call, const run_options& options) {
  open().kernels.kernel_for(call, options.recorded);
}

bool context::launch(const kernel_call& call, const run_options& options) {
  const launch_size size = call.size();
  opened& device = open();
  built_kernel& built = device.kernels.kernel_for(call, options.recorded);
  cl::Event event;
  cl::Event* const wanted = options.timed != nullptr || is_tracing() ? &event : nullptr;
  {
    const std::scoped_lock lock(built.mutex);
    built.set_arguments(call);
    const auto enqueue = [&] { return device.launches.enqueue(built.kernel, size, wanted); };
    cl_int status = enqueue();
    if (status == CL_MEM_OBJECT_ALLOCATION_FAILURE && device.pool.release_idle())
      status = enqueue();
    // NVIDIA's driver gives a limit of 256 for kernels with their own options, which run with more.
    const bool beyond_limit = std::cmp_greater(size.group_size, built.largest_group);
    if (status == CL_INVALID_WORK_GROUP_SIZE ||
        (status == CL_OUT_OF_RESOURCES && beyond_limit && call.options().empty()))
      return false;
    if (status != CL_SUCCESS)
      check(status, "clEnqueueNDRangeKernel of " + call.name());
  }
  if (wanted != nullptr) {
    const timed_launch timed{{call.name(), tilia::device(*this), 0, size.operations, call.bytes()},
                             event};
    if (options.timed != nullptr)
      options.timed->all.push_back(timed);
    if (is_tracing())
      add_to_trace(timed);
  }
  note_launched(call.name(), call.written(), options.recorded);
  device.launches.flush_after(call.bytes(), size.operations);
  return true;
}

void context::note_launched(const std::string& kernel, const kernel_call::write_list& written,
                            plan* recorded) {
  const std::uint64_t number = log_.add();
  for (const auto& [entries, bytes] : written)
    entries->written_on(*this, bytes);
  if (recorded != nullptr)
    recorded->kernels.push_back(kernel);
  if (is_logging())
    log_line("kernel " + kernel);
  opened_->launches.count_launch(number);
  note_queued();
}

void context::write(const buffer& to, std::size_t first, const std::byte* from, std::size_t bytes) {
  log_transfer(profile_, to, bytes, "to");
  if (suits_pinned_memory(profile_, bytes)) {
    finish();
    open().transfers.send(to, {first, bytes}, [from](std::byte* pinned, byte_range chunk) {
      std::memcpy(pinned, from + chunk.first, chunk.count);
    });
    return;
  }
  // A CPU need only be told of its own bytes, and their storage waits before the host changes them.
  const bool are_own =
      profile_.type == device_type::cpu && to.host() && from == to.host().get() + first;
  const cl_int status = open().queue.enqueueWriteBuffer(to.memory(), are_own ? CL_FALSE : CL_TRUE,
                                                        first, bytes, from);
  if (status != CL_MEM_OBJECT_ALLOCATION_FAILURE && status != CL_OUT_OF_HOST_MEMORY)
    log_.check(status, "clEnqueueWriteBuffer"); // it waits, so it may report an earlier kernel
  check(status, "clEnqueueWriteBuffer");
  note_queued();
}

void context::read(const buffer& from, std::size_t first, std::byte* to, std::size_t bytes) {
  log_transfer(profile_, from, bytes, "from");
  if (is_forked_child() && log_.is_idle() && profile_.type == device_type::cpu && from.host()) {
    std::memmove(to, from.host().get() + first, bytes);
    return;
  }
  if (suits_pinned_memory(profile_, bytes)) {
    finish();
    open().transfers.receive(from, {first, bytes}, [to](const std::byte* pinned, byte_range chunk) {
      std::memcpy(to + chunk.first, pinned, chunk.count);
    });
    return;
  }
  log_.settle("clEnqueueReadBuffer", [&] {
    if (profile_.compute_capability != 0 && !profile_.shares_host_memory &&
        bytes <= pinned_transfer::short_bytes)
      return open().transfers.read_after(open().queue, from, {first, bytes}, to);
    return open().queue.enqueueReadBuffer(from.memory(), CL_TRUE, first, bytes, to);
  });
  raise_kept_failure();
}

void context::send(const buffer& to, std::size_t bytes, const chunk_handler& fill) {
  log_transfer(profile_, to, bytes, "to");
  open().transfers.send(to, {0, bytes}, fill);
}

void context::receive(const buffer& from, std::size_t bytes, const chunk_handler& drain) {
  log_transfer(profile_, from, bytes, "from");
  open().transfers.receive(from, {0, bytes}, drain);
}

std::function<void()> context::mark() {
  cl::Event reached;
  check(open().queue.enqueueMarkerWithWaitList(nullptr, &reached), "clEnqueueMarkerWithWaitList");
  flush();
  return [this, reached] { log_.check(reached.wait(), "clWaitForEvents"); };
}

std::string context::failure_of(const std::string& name,
                                const std::function<void(execution&)>& check) {
  const std::scoped_lock lock(checking_);
  if (const auto known = checked_.find(name); known != checked_.end())
    return known->second;
  finish(); // a failure of earlier work is not the check's
  const run_options defaults;
  execution run(defaults, *this);
  try {
    check(run);
    return checked_[name];
  } catch (const device_error& failure) {
    return checked_[name] = failure.what();
  } catch (const memory_error& failure) { // under a small limit; it may pass later
    return failure.what();
  }
}

void context::note_failure(const std::string& name, const std::string& reason) {
  const std::scoped_lock lock(checking_);
  checked_[name] = reason;
}

void context::flush() { log_.check(open().queue.flush(), "clFlush"); }

void context::finish() {
  if (is_forked_child() && log_.is_idle())
    return;
  check_not_forked();
  std::unique_lock lock(opening_);
  if (!opened_)
    return;
  const cl::CommandQueue queue = opened_->queue; // another thread may close the context meanwhile
  lock.unlock();
  log_.settle("clFinish", [&] { return queue.finish(); });
  raise_kept_failure();
  update_trace();
}

void context::finish_later() noexcept {
  if (is_forked_child())
    return;
  try {
    finish();
  } catch (...) {
    const std::scoped_lock lock(opening_);
    kept_failure_ = std::current_exception();
  }
}

void context::raise_kept_failure() {
  const std::scoped_lock lock(opening_);
  if (kept_failure_)
    std::rethrow_exception(std::exchange(kept_failure_, nullptr));
}

void context::note_queued() {
  if (thread_ended)
    finish();
  else
    this_thread_work().add(*this);
}

void retire(buffer& memory) { memory.retire(); }

const std::shared_ptr<std::byte>& host_bytes(const buffer& memory) { return memory.host(); }

} // namespace tilia::detail

void tilia::finish() {
  if (!detail::thread_ended)
    detail::this_thread_work().finish();
}
