// Contexts, queues and buffers that the user has too.
#include "ir/tree.hpp"
#include "runtime/buffer_pool.hpp"
#include "runtime/context.hpp"
#include "runtime/process.hpp"

#include <tilia/error.hpp>
#include <tilia/opencl.hpp>

#include <fmt/core.h>

#include <algorithm>
#include <list>
#include <map>
#include <mutex>
#include <tuple>

namespace tilia {

cl_device_id native_device(device where) { return where.context().id(); }
cl_context native_context(device where) { return where.context().native(); }

cl_command_queue native_queue(device where) {
  where.context().note_queued();
  return where.context().queue();
}

void check_status(cl_int status) { detail::check(status, "an OpenCL call"); }

device adopt_device(cl_context context, cl_device_id id, cl_command_queue queue) {
  const std::vector<device> all = devices();
  const auto known = std::ranges::find_if(all, [&](device d) { return native_device(d) == id; });
  if (context == nullptr || known == all.end())
    throw device_error("adopt_device: the context is null, or the device is none of devices()");
  if (queue != nullptr) {
    const cl::CommandQueue given(queue, true);
    if (given.getInfo<CL_QUEUE_CONTEXT>()() != context || given.getInfo<CL_QUEUE_DEVICE>()() != id)
      throw device_error("adopt_device: the queue is for another context or device");
    if ((given.getInfo<CL_QUEUE_PROPERTIES>() & CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE) != 0)
      throw device_error("adopt_device: the queue must run in order; give none, and one is made");
  }
  // An open context retains these objects, so they stay distinct.
  using key = std::tuple<cl_context, cl_device_id, cl_command_queue>;
  static std::mutex mutex;
  static auto* const ever_adopted = new std::list<detail::context>;
  static auto* const open = new std::map<key, detail::context*>;
  const std::scoped_lock lock(mutex);
  if (const auto found = open->find({context, id, queue}); found != open->end())
    return device(*found->second);
  // Not before, so that a function which adopts the same context at each call keeps its kernels.
  for (auto next = open->begin(); next != open->end();)
    next = next->second->close_if_unclaimed() ? open->erase(next) : std::next(next);
  detail::context& made =
      ever_adopted->emplace_back(id, known->context().profile(), context, queue);
  open->emplace(key{context, id, queue}, &made);
  return device(made);
}

namespace detail {
namespace {

/// Where a buffer begins: its parent if it is a sub-buffer, or else itself, and its offset there.
using origin = std::pair<cl_mem, std::size_t>;

origin origin_of(const cl::Buffer& memory) {
  const cl::Memory parent = memory.getInfo<CL_MEM_ASSOCIATED_MEMOBJECT>();
  return {parent() != nullptr ? parent() : memory(), memory.getInfo<CL_MEM_OFFSET>()};
}

struct shared_buffer {
  cl_mem memory;
  std::size_t bytes;
  std::weak_ptr<storage> entries;
};

/// One storage for each buffer, so that two views of it are seen to overlap.
struct registry {
  std::recursive_mutex mutex;
  std::map<origin, shared_buffer> buffers; // no two of which overlap
  std::vector<std::unique_ptr<buffer>> kept_at_exit;
};

registry& known_buffers() {
  static auto* const only = new registry; // matrices with static storage outlive every other static
  return *only;
}

void expose(const std::shared_ptr<storage>& entries, context& device, const cl::Buffer& memory,
            old_values old) {
  const origin place = origin_of(memory);
  const auto forget = [place](buffer* exposed) {
    std::unique_ptr<buffer> owned(exposed);
    registry& known = known_buffers();
    const std::scoped_lock lock(known.mutex);
    if (known.buffers[place].entries.expired())
      known.buffers.erase(place);
    if (!may_release())
      known.kept_at_exit.push_back(std::move(owned));
  };
  entries->expose_on(device, {new buffer(memory, entries->bytes()), forget}, old);
  known_buffers().buffers[place] = {memory(), entries->bytes(), entries};
}

/// The storage that a buffer already has, or null. Overlap is seen only within one storage, so this
/// throws if another buffer is over any of the same bytes.
std::shared_ptr<storage> storage_of(const cl::Buffer& given, std::size_t bytes) {
  const auto& buffers = known_buffers().buffers;
  const auto [parent, offset] = origin_of(given);
  for (auto before = std::make_reverse_iterator(buffers.lower_bound({parent, offset + bytes}));
       before != buffers.rend() && before->first.first == parent; ++before) {
    std::shared_ptr<storage> entries = before->second.entries.lock();
    if (!entries) // another thread is about to forget it
      continue;
    if (before->second.memory == given())
      return entries;
    if (before->first.second + before->second.bytes <= offset)
      break;
    throw device_error("wrap: a sub-buffer overlaps another buffer that Tilia has; wrap the whole "
                       "buffer, with an offset");
  }
  return nullptr;
}

} // namespace

cl_mem expose_buffer(const handle& matrix) {
  storage& entries = *matrix.memory;
  if (entries.exposed() || entries.exposable())
    throw device_error(
        "native_buffer: you may have pointers into this matrix on the host, so it cannot also "
        "be yours on a device; copy it into a tilia::matrix");
  const std::scoped_lock lock(known_buffers().mutex);
  if (!entries.exposed_on_device()) {
    context& device = (matrix.home ? *matrix.home : current_device()).context();
    // Not from the pool, since the user may keep it longer than the matrix lives.
    const buffer made(cl::Context(device.native(), true), std::max<std::size_t>(entries.bytes(), 1),
                      nullptr);
    expose(matrix.memory, device, made.memory(), old_values::keep);
  }
  return entries.exposed_buffer().memory()();
}

handle adopt_buffer(cl_mem memory, device where, const user_matrix& shape, std::size_t offset) {
  const cl::Buffer given(memory, true);
  if (memory == nullptr || given.getInfo<CL_MEM_CONTEXT>()() != native_context(where))
    throw device_error("wrap: the buffer is null or of another context; see adopt_device()");
  const std::size_t bytes = given.getInfo<CL_MEM_SIZE>();
  const extent size = checked_size(shape.type, shape.rows, shape.columns);
  const auto reach = [](index count, index stride) {
    return static_cast<double>(count - 1) * static_cast<double>(stride);
  };
  const double down = reach(size.rows, shape.row_stride);
  const double across = reach(size.columns, shape.column_stride);
  const std::size_t elements = bytes / static_cast<std::size_t>(facts(shape.type).bytes);
  if (count_of(size) != 0 &&
      (static_cast<double>(offset) + std::min(down, 0.) + std::min(across, 0.) < 0 ||
       static_cast<double>(offset) + std::max(down, 0.) + std::max(across, 0.) >=
           static_cast<double>(elements)))
    throw shape_error(fmt::format(
        "wrap: {}x{} entries from {} with strides {} and {} do not lie in a buffer of {}",
        size.rows, size.columns, offset, shape.row_stride, shape.column_stride, elements));

  const std::scoped_lock lock(known_buffers().mutex);
  std::shared_ptr<storage> entries = storage_of(given, bytes);
  if (!entries) {
    entries = std::make_shared<storage>(bytes);
    expose(entries, where.context(), given, old_values::discard);
  }
  const view whole{entries.get(),    shape.type,         size, static_cast<index>(offset),
                   shape.row_stride, shape.column_stride};
  return {entries,
          whole,
          runs_along_rows(whole) ? layout::row_major : layout::column_major,
          {},
          storage_policy::fixed};
}

} // namespace detail
} // namespace tilia
