// The way of every statement: on the host if it is tiny, as a transfer if it is a plain copy, and
// else planned, and queued on a device or run in blocks.
#include "exec/plan/assign.hpp"

#include "exec/plan/fusion.hpp"
#include "exec/plan/host_choice.hpp"
#include "exec/plan/indices.hpp"
#include "exec/plan/modulus_coercion.hpp"
#include "exec/plan/outline.hpp"
#include "exec/plan/placement.hpp"
#include "exec/plan/planner.hpp"
#include "exec/plan/rewriting.hpp"
#include "exec/plan/scaled_sum.hpp"
#include "exec/plan/staging.hpp"
#include "exec/plan/statement_log.hpp"
#include "exec/plan/uncut_core.hpp"
#include "exec/stream/stream.hpp"
#include "host/evaluate.hpp"
#include "ir/batches.hpp"
#include "ir/overlap.hpp"
#include "ir/residues.hpp"
#include "ops/batch/chain.hpp"
#include "ops/launch.hpp"
#include "runtime/log.hpp"
#include "runtime/memory_limit.hpp"

#include <tilia/detail/handle.hpp>

namespace tilia::detail {
namespace {

struct statement {
  const run_options* options;
  view destination;
  node* root;
  std::optional<device> home;
  /// Whether the host will wait for the result, so that fetching scalars for it costs nothing.
  bool is_awaited = false;

  context& where() const { return device_for(*options, *destination.memory, home); }
};

/// A sum of no terms is zero, and OpenCL has no empty buffers to compute it from.
void replace_empty_sums(node& root) {
  walk(root, [](node& n) {
    if (is_core(n) && depth_of(n) == 0)
      n = zeros_like(n);
    return true;
  });
}

/// The work that a statement on a GPU would lose to moving the user's memory there and back, in the
/// units of `work_of`. A result that is to stay on the GPU must get there somehow, and loses none.
double round_trip_cost(const statement& s) {
  constexpr double cost_of_byte = 0.4;
  constexpr double most_bytes = 8 << 20; // beyond that, the bus outruns one core
  const storage& written = *s.destination.memory;
  if (!written.exposed() && !written.exposable())
    return 0;
  const auto moved = [](const view& v) {
    return v.memory->exposed() ? static_cast<double>(std::min(bytes_of(v), v.memory->bytes())) : 0;
  };
  double bytes = moved(s.destination);
  for_each_access(*s.root, [&](const view& v, axes /*along*/) { bytes += moved(v); });
  return cost_of_byte * std::min(bytes, most_bytes);
}

bool is_host_sized(const statement& s) {
  const double work = work_of(*s.root);
  return is_host_sized(*s.options, work, *s.destination.memory, s.home) ||
         (s.options->settings.host_limit != 0 && work <= round_trip_cost(s) &&
          !s.where().profile().shares_host_memory);
}

bool suits_host(const statement& s) {
  const storage& written = *s.destination.memory;
  const auto is_near = [&](const storage& used) {
    return (s.is_awaited && used.bytes() <= sizeof(constant)) ||
           is_near_host(*s.options, used, written, s.home);
  };
  return is_host_sized(s) && !written.exposed_on_device() && all_storage(*s.root, is_near) &&
         !any_node(*s.root, [](const node& n) { return is_users_function(n.op); }) &&
         (untouched_by(s.destination) == old_values::discard || is_near(written));
}

/// Whether the statement moves one unbroken run of bytes from or to the user's memory.
bool is_transfer(const statement& s) {
  if (!s.root->is(op::load))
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
  if (to.memory->exposed()) {
    from.memory->read_into(to.memory->write_on_host() + bytes_spanned(to).first,
                           bytes_spanned(from).first, bytes_of(to));
    return true;
  }
  context& device = s.where();
  const std::shared_lock lock(device.allocating());
  return !shortfall_of([&] {
    device.trim_to(capacity_of(device.profile()));
    const std::shared_ptr<const buffer> in_use =
        to.memory->bring_to({*s.options, device}, untouched_by(to));
    device.write(*in_use, bytes_spanned(to).first,
                 from.memory->read_on_host() + bytes_spanned(from).first, bytes_of(to));
    to.memory->written_on(device, bytes_spanned(to));
  });
}

/// Queues a step with its matrices whole on the device, unless they do not fit.
bool launch_whole(execution& run, step work) {
  const std::shared_lock lock(run.device().allocating());
  return !launch(run, work);
}

/// The outputs from `first` that one kernel can compute.
step step_from(const execution& run, output* first, output* end) {
  return first->destination.batch.count != 1 ? chain_from(run, first, end)
                                             : fused_step(run.profile(), first, end);
}

/// Computes an output on the host, if that shares a CPU's memory and takes less than a launch.
bool ran_on_host(const execution& run, const view& destination, node& root) {
  if (!works_beside_host(run, *destination.memory) ||
      !suits_host({&run.options(), destination, &root, device(run.device())}))
    return false;
  run.spoil_recording();
  log_work("step", destination, "the host");
  assign_on_host(run.options(), destination, root);
  return true;
}

/// Each step runs whole if it may and fits, and else each of its outputs runs in blocks.
void run_outputs(execution& run, step outputs, const placement& where, progress& meter) {
  if (memory_limit() != no_memory_limit) // it may have been lowered
    for (const group_member& member : where.devices)
      member.device->trim_to(capacity_of(member.device->profile()));
  output* const end = outputs.end();
  for (output* next = outputs.begin(); next != end;) {
    if (!where.in_blocks && next->destination.batch.count == 1 &&
        ran_on_host(run, next->destination, *next->root)) {
      ++next;
      continue;
    }
    const step work = where.in_blocks ? *next : step_from(run, next, end);
    next = work.end();
    if (!where.in_blocks && launch_whole(run, work))
      continue;
    run.spoil_recording();
    for (output& single : work) {
      if (work.size() > 1 && launch_whole(run, single))
        continue;
      storage& written = *single.destination.memory;
      if (single.old == old_values::discard && !written.exposed_on_device() && written.is_lost())
        written.write_on_host(old_values::discard); // blocks would keep the old values
      const handle core_value = compute_uncut_core(run, single);
      run_in_blocks(run, single, where.devices, meter);
    }
  }
}

/// With an outline, the statement's launches are kept for replay.
std::shared_ptr<storage> queue(const statement& s, bool may_replace,
                               const statement_outline* outline = nullptr) {
  const bool is_bound = s.destination.memory->exposed_on_device();
  const std::function<bool(double)>* const callback = s.options->progress;
  const placement where = place(*s.options, s.where(), s.destination, *s.root,
                                {!s.home && !is_bound, callback != nullptr && !is_bound});
  execution run(*s.options, *where.devices.front().device);
  const bool watched = where.in_blocks && callback != nullptr;
  staging users_memory(where.in_blocks ? nullptr : &run.profile(), s.destination, *s.root);
  planner planned(run, where.in_blocks);
  // A cancelled statement leaves the library's own matrices as they were.
  planned.add_statement(
      {users_memory.destination(), s.root, nullptr},
      {may_replace, watched && !s.destination.memory->exposed(), !where.in_blocks});
  if (plan* const recorded = s.options->recorded)
    recorded->temporaries += planned.temporary_count();
  double volume = 0;
  for (const output& next : planned.outputs())
    volume += box_of(next).volume();
  progress meter(watched ? callback : nullptr, volume);
  const auto run_all = [&] { run_outputs(run, planned.outputs(), where, meter); };
  if (outline != nullptr && planned.temporary_count() == 0)
    run.device().replays().keep(*outline, run.recording(run_all, *outline));
  else
    run_all();
  users_memory.deliver();
  meter.complete();
  return planned.replacement();
}

/// Replays the launches that the statement took before, or else plans and queues it.
std::shared_ptr<storage> replay_or_queue(const statement& s, bool may_replace) {
  statement_outline outline;
  // A limit or a callback may call for blocks.
  if (memory_limit() != no_memory_limit || s.options->progress != nullptr ||
      !outline_statement(*s.options, s.destination, *s.root, outline))
    return queue(s, may_replace);
  execution run(*s.options, s.where());
  const replay_table::outcome found = run.device().replays().replay(run, outline);
  if (found == replay_table::outcome::launched)
    return {};
  return queue(s, may_replace, found == replay_table::outcome::repeated ? &outline : nullptr);
}

/// Returns the storage that holds the result, if `may_replace` and it is not the destination's.
std::shared_ptr<storage> execute(const statement& s, bool may_replace) {
  if (count_of(s.destination) == 0)
    return {};
  std::vector<handle> indices;
  node_pool nodes;
  drop_zero_terms(*s.root, s.destination);
  if (any_node(*s.root, is_core)) {
    replace_empty_sums(*s.root);
    rewrite_products(*s.root, nodes);
    indices = check_indices(*s.options, *s.root);
  }
  const bool on_host = suits_host(s);
  if (is_logging())
    log_statement(s.destination, *s.root, on_host ? "the host" : s.where().profile().name);
  if (on_host)
    assign_on_host(*s.options, s.destination, *s.root);
  else if (!is_transfer(s) || !transfer(s))
    return replay_or_queue(s, may_replace);
  return {};
}

/// A broadcast takes the size of its destination, unless that has none yet.
void stretch_over(node& value, const view& destination) {
  if (!value.open.any())
    return;
  if ((destination.size == extent{} && count_of(value.values.size) != 0) ||
      (is_batch(value) && destination.batch.count == 1))
    throw_unsized();
  stretch(value, destination.size);
}

/// Assigns to a whole matrix of the right size and modulus.
void assign_fitted(const run_options& options, handle& destination, node& root) {
  const view members = matched_destination(destination.whole, root);
  // A replacement is dense, which the members of a column-major stack are not.
  if (auto replacement = execute({&options, members, &root, destination.home},
                                 is_free(destination) && is_dense(members))) {
    destination.whole.memory = replacement.get();
    destination.memory = std::move(replacement);
  }
}

} // namespace

void assign(const run_options& options, handle& destination, node& value) {
  stretch_over(value, destination.whole);
  const modulus_coercion fitted(options, destination, value);
  node& root = fitted.root();
  const extent size = stacked_size(root.values);
  if (fitted.modulus() != destination.modulus) {
    handle made = allocate(modulus(fitted.modulus()), 0, 0, destination.order);
    made.home = destination.home;
    assign(options, made, root);
    destination = std::move(made);
  } else if (size != destination.whole.size) {
    handle resized = allocate_as(destination, static_cast<std::size_t>(size.rows),
                                 static_cast<std::size_t>(size.columns));
    assign_fitted(options, resized, root);
    destination = std::move(resized);
  } else if (!is_free(destination)) {
    assign(options, destination, destination.whole, root);
  } else {
    assign_fitted(options, destination, root);
  }
}

void assign(const run_options& options, const handle& owner, const view& destination, node& root) {
  stretch_over(root, destination);
  check_destination(owner.whole, destination, root.values);
  const modulus_coercion fitted(options, owner, root);
  execute({&options, matched_destination(destination, fitted.root()), &fitted.root(), owner.home},
          false);
}

void assign(handle& destination, node& value) { assign(thread_options(), destination, value); }

void assign(const handle& owner, const view& destination, node& root) {
  assign(thread_options(), owner, destination, root);
}

void assign(execution& run, std::vector<assignment>&& statements) {
  node_pool nodes;
  planner planned(run);
  placement where{{{&run.device(), 1}}, false};
  for (auto& [destination, value] : statements) {
    if (count_of(destination.size) == 0)
      continue;
    replace_empty_sums(value.root());
    rewrite_products(value.root(), nodes);
    where.in_blocks = where.in_blocks ||
                      place(run.options(), run.device(), destination, value.root(), {}).in_blocks;
    planned.add_statement({destination, &value.root(), nullptr}, {});
  }
  if (plan* const recorded = run.options().recorded)
    recorded->temporaries += planned.temporary_count();
  progress unwatched(nullptr, 1);
  run_outputs(run, planned.outputs(), where, unwatched);
}

void assign(execution& run, const view& destination, term value) {
  if (count_of(destination.size) == 0)
    return;
  replace_empty_sums(value.root());
  if (ran_on_host(run, destination, value.root())) // with no need to plan it
    return;
  std::vector<assignment> only;
  only.push_back({destination, std::move(value)});
  assign(run, std::move(only));
}

handle replace_by_value(const run_options& options, node& root) {
  const std::uint64_t p = root.modulus;
  handle value = allocate(root.values.type, extent{}, runs_along_rows(root));
  assign(options, value, root);
  value.modulus = p;
  root = load_of(value, value.whole);
  return value;
}

handle host_readable(const run_options& options, node& root) {
  check_sized(root);
  const view& entries = root.values;
  if (root.is(op::load) &&
      (entries.memory->is_current_on_host() || bytes_of(entries) >= entries.memory->bytes() ||
       (facts(entries.type).number == "double" &&
        !options.usual_device().profile().limits.has_double)))
    return {nullptr, entries, layout::row_major, {}};
  handle computed = allocate(root.values.type, extent{});
  assign(options, computed, root);
  return computed;
}

scalar_value compute_scalar(node& root, bool is_awaited) {
  const element_type type = root.values.type;
  const auto bytes = static_cast<std::size_t>(facts(type).bytes);
  if (lacks_modulus(root))
    known_modulus(0);
  scalar_value result{nullptr, {}, root.modulus};
  storage number(result.number.bytes.data(), bytes, ownership::exposed);
  statement s{&thread_options(), dense_view(&number, type, {1, 1}, true), &root, {}, is_awaited};
  if (!suits_host(s)) {
    result.memory = std::make_shared<storage>(bytes);
    s.destination.memory = result.memory.get();
  }
  execute(s, false);
  return result;
}

} // namespace tilia::detail
