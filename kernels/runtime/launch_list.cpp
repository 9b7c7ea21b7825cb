#include "runtime/launch_list.hpp"

#include "runtime/execution.hpp"
#include "runtime/midway.hpp"

#include <algorithm>
#include <cstring>
#include <ranges>

namespace tilia::detail {
namespace {

/// The position of the first entry that passes, or the size.
template <class List, class Test> std::size_t position_in(const List& list, Test test) {
  return static_cast<std::size_t>(std::ranges::find_if(list, test) - list.begin());
}

struct releasing {
  kernel_call& call;
  ~releasing() { call.release_buffers(); }
};

} // namespace

launch_list::place launch_list::place_of(storage& memory, const statement_arguments& statement) {
  const std::size_t own = position_in(statement.storages, [&](storage* s) { return s == &memory; });
  if (own != statement.storages.size())
    return {source::statement, own};
  const std::size_t other =
      position_in(others_, [&](const auto& known) { return known.lock().get() == &memory; });
  if (other == others_.size())
    others_.push_back(memory.weak_from_this());
  return {source::other, other};
}

std::optional<launch_list::place> launch_list::place_of(const kernel_call::argument& argument,
                                                        const statement_arguments& statement) {
  if (argument.entries != nullptr)
    return place_of(*argument.entries, statement);
  if (argument.bytes == 0) {
    const std::size_t number = position_in(
        workspaces_, [&](const workspace& w) { return w.recorded.lock() == argument.memory; });
    is_spoilt_ = is_spoilt_ || number == workspaces_.size();
    return place{source::workspace, number};
  }
  if (argument.origin == nullptr || statement.constants.empty())
    return {};
  const std::size_t number =
      position_in(statement.constants, [&](const constant* c) { return c == argument.origin; });
  is_spoilt_ = is_spoilt_ || number == statement.constants.size();
  return place{source::constant, number};
}

void launch_list::add(const kernel_call& call, const statement_arguments& statement) {
  if (is_spoilt_)
    return;
  launch& next = launches_.emplace_back(call);
  next.call.release_buffers();
  for (std::size_t position = 0; position < call.arguments().size(); ++position)
    if (const std::optional<place> found = place_of(call.arguments()[position], statement))
      next.patches.emplace_back(position, *found);
  for (const kernel_call::write& part : call.written())
    next.written.push_back(place_of(*part.memory, statement));
}

void launch_list::add_workspace(const std::shared_ptr<const buffer>& memory, index bytes) {
  workspaces_.push_back({memory, bytes});
}

bool launch_list::replay(execution& run, const statement_arguments& statement) {
  small_list<std::shared_ptr<storage>, 8> others;
  for (const std::weak_ptr<storage>& other : others_)
    others.push_back(other.lock());
  if (is_spoilt_ || launches_.empty() || std::ranges::contains(others, nullptr))
    return false;

  // All memory is taken before anything is queued, so that a shortfall changes nothing.
  small_list<std::shared_ptr<const buffer>, 16> buffers;
  for (storage* memory : statement.storages)
    buffers.push_back(memory->bring_to(run, buffers.empty() ? statement.old : old_values::keep));
  const std::size_t first_other = buffers.size();
  for (const std::shared_ptr<storage>& other : others)
    buffers.push_back(other->bring_to(run));
  const std::size_t first_workspace = buffers.size();
  for (const workspace& wanted : workspaces_)
    buffers.push_back(run.workspace(wanted.bytes));

  const auto storage_at = [&](place p) {
    return p.kind == source::statement ? statement.storages[p.number] : others[p.number].get();
  };
  for (bool has_written = false; launch& next : launches_) {
    const releasing bound{next.call};
    for (const auto& [position, p] : next.patches) {
      kernel_call::argument& argument = next.call.arguments()[position];
      if (p.kind == source::constant)
        std::memcpy(argument.number.data(), statement.constants[p.number], sizeof(constant));
      else if (p.kind == source::workspace)
        argument.memory = buffers[first_workspace + p.number];
      else
        argument.memory = buffers[(p.kind == source::other ? first_other : 0) + p.number];
    }
    for (const auto& [part, p] : std::views::zip(next.call.written(), next.written))
      part.memory = storage_at(p);
    try {
      run.launch(next.call);
    } catch (const error& failure) {
      if (has_written)
        throw_midway(failure.what());
      throw;
    }
    has_written = has_written || !next.written.empty();
  }
  return true;
}

} // namespace tilia::detail
