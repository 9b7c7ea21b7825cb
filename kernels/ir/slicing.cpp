#include "ir/slicing.hpp"

#include "ir/tree.hpp"

#include <utility>

namespace tilia::detail {
namespace {

void open_window(node& core) {
  if (!std::exchange(core.windowed, true))
    core.values = natural_view(core);
}

/// Narrows a stack to some whole members, and some of their columns.
bool slice_stack(node& core, const window& part) {
  const index height = natural_view(core).size.rows;
  if (part.down != extent{1, 0} || part.across != extent{0, 1} || part.size.rows == 0 ||
      part.first.rows % height != 0 || part.size.rows % height != 0)
    return false;
  close_window(core);
  take_members(core, part.first.rows / height, part.size.rows / height);
  take_slice(core, {{height, part.size.columns}, {0, part.first.columns}});
  stack(core);
  return true;
}

/// Changes the views of an expression in a way that a core's operands cannot follow.
template <class Change> void change_outside_cores(node& root, Change change) {
  walk(root, [&](node& n) {
    if (is_core(n))
      open_window(n);
    n.values = change(n.values);
    if (is_core(n) && same_mapping(n.values, natural_view(n)))
      close_window(n);
    return !is_core(n);
  });
}

} // namespace

void close_window(node& core) {
  core.windowed = false;
  const view whole = natural_view(core);
  core.values = {nullptr, whole.type, whole.size, 0, 0, 0, {whole.batch.count}};
}

void take_slice(node& root, const window& part) {
  if (!is_core(root)) {
    for (node* operand : root.operands)
      take_slice(*operand, part);
  } else if (is_stack(root) && slice_stack(root, part)) {
    return;
  } else if (!root.windowed && !root.op->core->slice(root, part)) {
    open_window(root);
  }
  root.values = sliced(root.values, part);
}

void split_rows(node& root, index count) {
  change_outside_cores(root, [&](const view& v) { return split_rows(v, count); });
}

void share(node& root, index count) {
  change_outside_cores(root, [&](view v) {
    v.batch = {count, 0};
    v.structure.member = 0;
    return v;
  });
}

void take_members(node& root, index first, index count) {
  walk(root, [&](node& n) {
    n.values = members_of(n.values, first, count);
    if (is_core(n) && !n.windowed) // by which `is_batch` knows even a single member
      n.values.batch.stride = count_of(n.values.size);
    return !n.windowed;
  });
}

void stack(node& core) {
  const view members = natural_view(core);
  if (members.batch.count == 1)
    return;
  core.windowed = true;
  core.values = dense_view(nullptr, members.type,
                           {members.batch.count * members.size.rows, members.size.columns}, true);
}

bool is_stack(const node& n) {
  if (!n.windowed)
    return false;
  node whole = n;
  close_window(whole);
  stack(whole);
  return whole.windowed && same_mapping(n.values, whole.values);
}

} // namespace tilia::detail
