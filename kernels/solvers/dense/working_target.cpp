#include "solvers/dense/working_target.hpp"

#include "exec/plan/assign.hpp"
#include "exec/plan/host_choice.hpp"
#include "exec/plan/statement_log.hpp"
#include "ir/overlap.hpp"
#include "runtime/execution.hpp"
#include "runtime/memory_limit.hpp"

#include <tilia/error.hpp>

#include <fmt/core.h>

namespace tilia::detail {
namespace {

/// Whether a view's whole storage can come to the device with it. If not, the view is copied.
bool is_modest(const device_profile& device, const view& v) {
  return v.memory->exposed_on_device() ||
         v.memory->bytes() <=
             std::max(bytes_of(v), std::min(largest_buffer(device), capacity_of(device) / 4));
}

} // namespace

working_target::working_target(const char* function, const target& written, double work,
                               const node* source)
    : written_(written), work_(work), entries_(written.entries) {
  check_writable(function, entries_);
  const storage& memory = *entries_.memory;
  const auto is_near = [&](const storage& used) {
    return is_near_host(options_, used, memory, written.owner->home);
  };
  const bool stays = count_of(entries_.size) == 0 ||
                     (is_host_sized(options_, work, memory, written.owner->home) &&
                      (source == nullptr || (is_near(memory) && all_storage(*source, is_near))));
  if (memory.exposed_on_device() || written.owner->home)
    options_.switched = device(device_for(options_, memory, written.owner->home));
  if (!stays) {
    run_.emplace(options_, options_.usual_device());
    check_room(source);
  }
  log_work(function, entries_, stays ? std::string_view("the host") : run_->profile().name);
  if (on_host()
          ? memory.exposed_on_device() || (bytes_of(entries_) < memory.bytes() && !is_near(memory))
          : memory.exposed() || !is_modest(run_->profile(), entries_)) {
    copy_ = allocate_like(entries_, entries_.size);
    node original = load_of(entries_);
    assign(options_, copy_, original);
    entries_ = copy_.whole;
  }
}

/// A factorization's kernels need whole matrices, and to run short half way would lose the one that
/// is overwritten.
void working_target::check_room(const node* source) const {
  const device_profile& device = run_->profile();
  const std::size_t own = bytes_of(entries_);
  const std::size_t other =
      source != nullptr ? bytes_of({nullptr, entries_.type, source->values.size}) : 0;
  if (2 * (own + other) > capacity_of(device) || std::max(own, other) > largest_buffer(device))
    throw memory_error(
        fmt::format("a factorization or a solve cannot be cut into blocks. For {}x{} "
                    "it needs {} bytes, and {} can hold {}, with {} in one piece",
                    entries_.size.rows, entries_.size.columns, 2 * (own + other), device.name,
                    capacity_of(device), largest_buffer(device)));
}

operand working_target::read(node& source) {
  const bool conjugated = source.is(op::conj);
  const node& inner = conjugated ? source.left() : source;
  // Whether two pieces of the user's memory overlap is not worth finding out.
  const bool usable =
      inner.is(op::load) && inner.values.type == entries_.type &&
      !may_overlap(inner.values, entries_) &&
      (on_host() || is_modest(run_->profile(), inner.values)) &&
      !(inner.values.memory->exposed() && (!on_host() || entries_.memory->exposed()));
  if (usable)
    return {inner.values, conjugated};
  operand_copy_ = allocate(entries_.type, extent{}, runs_along_rows(source));
  assign(options_, operand_copy_, source);
  return {operand_copy_.whole};
}

void working_target::run_watched(const std::function<void(const milestones&)>& factor) {
  const milestones watched(run(), options_.progress, work_);
  try {
    factor(watched);
  } catch (cancelled_error& cancelled) {
    if (!copy_.memory)
      cancelled.mark_midway();
    throw;
  }
  watched.complete();
}

void working_target::deliver() {
  if (!copy_.memory)
    return;
  node result = load_of(entries_);
  assign(options_, *written_.owner, written_.entries, result);
}

} // namespace tilia::detail
