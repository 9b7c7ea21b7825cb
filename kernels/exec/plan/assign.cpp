// The way of every statement: on the host if it is tiny, as a transfer if it is a plain copy, and
// else planned, and queued on a device or run in blocks.
#include "exec/plan/assign.hpp"

#include "exec/plan/host_choice.hpp"
#include "exec/plan/modulus_coercion.hpp"
#include "exec/plan/placement.hpp"
#include "exec/plan/planner.hpp"
#include "exec/plan/scaled_sum.hpp"
#include "exec/plan/staging.hpp"
#include "exec/stream/stream.hpp"
#include "host/evaluate.hpp"
#include "ir/overlap.hpp"
#include "ir/residues.hpp"
#include "ops/launch.hpp"
#include "runtime/memory_limit.hpp"

#include <tilia/detail/handle.hpp>
#include <tilia/error.hpp>
#include <tilia/plan.hpp>

#include <fmt/core.h>

namespace tilia::detail {
namespace {

struct statement {
  view destination;
  node* root;
  std::optional<device> home;
  std::optional<view> mask = {};
  /// Whether it is more than a step of one of the library's own algorithms.
  bool is_users = true;
  /// Whether the host will wait for the result, so that fetching scalars for it costs nothing.
  bool is_awaited = false;

  context& where() const { return device_for(*destination.memory, home).context(); }
};

/// A sum of no terms is zero, and OpenCL has no empty buffers to compute it from.
void replace_empty_sums(node& root) {
  walk(root, [](node& n) {
    if (is_core(n) && n.left->values.size.columns == 0)
      n = constant_node(n.values.type, n.values.size, {});
    return true;
  });
}

bool suits_host(const statement& s) {
  const storage& written = *s.destination.memory;
  const auto is_near = [&](const storage& used) {
    return (s.is_awaited && used.bytes() <= sizeof(constant)) ||
           is_near_host(used, written, s.home);
  };
  return is_host_sized(work_of(*s.root)) && !written.exposed_on_device() &&
         all_storage(*s.root, is_near) &&
         (untouched_by(s.destination) == old_values::discard || is_near(written));
}

/// Whether the statement moves one unbroken run of bytes from or to the user's memory.
bool is_transfer(const statement& s) {
  if (s.root->op != operation::load)
    return false;
  view source = s.root->values;
  source.offset = s.destination.offset;
  return (source.memory->exposed() || s.destination.memory->exposed()) &&
         same_mapping(source, s.destination) && is_dense(source);
}

/// False if the destination does not fit its device.
bool transfer(const statement& s) {
  const view& from = s.root->values;
  const view& to = s.destination;
  const auto first_byte = [](const view& v) {
    return static_cast<std::size_t>(v.offset * facts(v.type).bytes);
  };
  if (to.memory->exposed()) {
    from.memory->read_into(to.memory->write_on_host() + first_byte(to), first_byte(from),
                           bytes_of(to));
    return true;
  }
  context& device = s.where();
  const std::shared_lock lock(device.allocating());
  try {
    device.trim_to(capacity_of(device.profile()));
    const std::shared_ptr<const buffer> in_use = to.memory->bring_to(device, untouched_by(to));
    device.write(*in_use, first_byte(to), from.memory->read_on_host() + first_byte(from),
                 bytes_of(to));
    to.memory->written_on(device);
    return true;
  } catch (const memory_error&) {
    return false;
  }
}

/// Queues a step with its matrices whole on the device, unless that runs out of memory.
bool launch_whole(context& device, const planner::planned_step& planned) {
  const std::shared_lock lock(device.allocating());
  try {
    launch(device, planned.work, planned.old);
    return true;
  } catch (const memory_error&) {
    return false;
  }
}

std::shared_ptr<storage> queue(const statement& s, bool may_replace) {
  const bool is_bound = s.destination.memory->exposed_on_device();
  const std::function<bool(double)>* const callback = s.is_users ? progress_callback() : nullptr;
  const auto [devices, in_blocks] =
      place(s.destination, *s.root, s.where(),
            {s.is_users && !s.home && !is_bound, callback != nullptr && !is_bound});
  for (const group_member& member : devices) // the limit may have been lowered
    member.device->trim_to(capacity_of(member.device->profile()));
  context& device = *devices.front().device;
  const bool watched = in_blocks && callback != nullptr;
  staging users_memory(in_blocks ? nullptr : &device.profile(), s.destination, *s.root);
  // A cancelled statement leaves the library's own matrices as they were.
  const planner planned(
      {users_memory.destination(), s.root, nullptr, s.mask},
      {may_replace, watched && !s.destination.memory->exposed(), s.is_users && !in_blocks});
  if (plan* const recorded = recording::current())
    recorded->temporaries += planned.temporary_count();
  double volume = 0;
  for (const planner::planned_step& next : planned.steps())
    volume += box_of(next.work).volume();
  progress meter(watched ? callback : nullptr, volume);
  for (const planner::planned_step& next : planned.steps()) {
    if (!in_blocks && launch_whole(device, next))
      continue;
    storage& written = *next.work.destination.memory;
    if (next.old == old_values::discard && !written.exposed_on_device() && written.is_lost())
      written.write_on_host(old_values::discard); // blocks would keep the old values
    run_in_blocks(next.work, devices, meter);
  }
  device.flush();
  users_memory.deliver();
  meter.complete();
  return planned.replacement();
}

/// Returns the storage that holds the result, if `may_replace` and it is not the destination's.
std::shared_ptr<storage> run(const statement& s, bool may_replace) {
  if (count_of(s.destination.size) == 0)
    return {};
  drop_zero_terms(*s.root, s.destination);
  replace_empty_sums(*s.root);
  if (suits_host(s))
    assign_on_host(s.destination, *s.root);
  else if (!is_transfer(s) || !transfer(s))
    return queue(s, may_replace);
  return {};
}

/// Assigns to a whole matrix of the right size and modulus.
void assign_fitted(handle& destination, node& root) {
  if (auto replacement = run({destination.whole, &root, destination.home}, is_free(destination))) {
    destination.whole.memory = replacement.get();
    destination.memory = std::move(replacement);
  }
}

} // namespace

void assign(handle& destination, node& value) {
  const modulus_coercion fitted(destination, value);
  node& root = fitted.root();
  const extent size = root.values.size;
  if (fitted.modulus() != destination.modulus) {
    handle made = allocate(modulus(fitted.modulus()), 0, 0, destination.order);
    made.home = destination.home;
    assign(made, root);
    destination = std::move(made);
  } else if (size != destination.whole.size) {
    handle resized = allocate_as(destination, static_cast<std::size_t>(size.rows),
                                 static_cast<std::size_t>(size.columns));
    assign_fitted(resized, root);
    destination = std::move(resized);
  } else if (!is_free(destination)) {
    assign(destination, destination.whole, root);
  } else {
    assign_fitted(destination, root);
  }
}

void assign(const handle& owner, const view& destination, node& root) {
  const extent size = root.values.size;
  if (size != destination.size)
    throw shape_error(
        fmt::format("=: the value is {}x{} and the destination is {}x{}; only a whole "
                    "matrix takes a new size",
                    size.rows, size.columns, destination.size.rows, destination.size.columns));
  check_writable("=", destination);
  run({destination, &modulus_coercion(owner, root).root(), owner.home}, false);
}

void assign_on_device(const view& destination, node& root, const std::optional<view>& mask) {
  if (count_of(destination.size) == 0)
    return;
  replace_empty_sums(root);
  queue({destination, &root, {}, mask, false}, false);
}

handle host_readable(node& root) {
  const view& entries = root.values;
  if (root.op == operation::load &&
      (entries.memory->is_current_on_host() || bytes_of(entries) >= entries.memory->bytes() ||
       (facts(entries.type).number == "double" && !current_device().limits().has_double)))
    return {nullptr, entries, layout::row_major, {}};
  handle computed = allocate(root.values.type, extent{});
  assign(computed, root);
  return computed;
}

scalar_value compute_scalar(node& root, bool is_awaited) {
  const element_type type = root.values.type;
  const auto bytes = static_cast<std::size_t>(facts(type).bytes);
  if (lacks_modulus(root))
    known_modulus(0);
  scalar_value result{nullptr, {}, root.modulus};
  storage number(result.number.bytes.data(), bytes, ownership::exposed);
  statement s{dense_view(&number, type, {1, 1}, true), &root, {}, {}, true, is_awaited};
  if (!suits_host(s)) {
    result.memory = std::make_shared<storage>(bytes);
    s.destination.memory = result.memory.get();
  }
  run(s, false);
  return result;
}

} // namespace tilia::detail
