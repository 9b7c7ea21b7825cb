// Questions about a lowered expression.
#pragma once

#include "ir/views.hpp"

#include <tilia/detail/node.hpp>

namespace tilia::detail {

inline bool is_leaf(const node& n) { return n.left == nullptr; }

/// Whether each entry depends on many entries of the operands, so that the node needs a kernel of
/// its own kind. A kernel has at most one such node, its core.
inline bool is_core(const node& n) { return !is_leaf(n) && n.op < operation::add; }

inline bool is_product(const node& n) { return n.op == operation::product; }

inline bool is_reduction(const node& n) { return n.op >= operation::sum && n.op < operation::add; }

/// Visits every node, parents first, and goes below a node only if `visit` returns true.
template <class Node, class Visit> void walk(Node& root, Visit&& visit) {
  if (!visit(root))
    return;
  if (root.left != nullptr)
    walk<Node>(*root.left, visit);
  if (root.right != nullptr)
    walk<Node>(*root.right, visit);
}

template <class Node, class Visit> void for_each_load(Node& root, Visit visit) {
  walk(root, [&](Node& n) {
    if (n.op == operation::load)
      visit(n.values);
    return true;
  });
}

template <class Test> bool any_node(const node& root, Test test) {
  bool found = false;
  walk(root, [&](const node& n) { return !(found = found || test(n)); });
  return found;
}

/// Whether the storage of every load passes a test.
template <class Test> bool all_storage(const node& root, Test test) {
  return !any_node(
      root, [&](const node& n) { return n.op == operation::load && !test(*n.values.memory); });
}

/// For a value that goes on into floating point. Its powers and roundings of integers, and the
/// arithmetic on those, are then in double, so that 10⁻¹ is 0.1. False if it has none.
bool take_as_real(node& n);

/// Whether most of the loads of an expression run along their rows.
inline bool runs_along_rows(const node& root) {
  int votes = 0;
  for_each_load(root, [&](const view& v) {
    if (!repeats(v))
      votes += runs_along_rows(v) ? 1 : -1;
  });
  return votes >= 0;
}

inline node zeros_like(const node& n) {
  node zeros = constant_node(n.values.type, n.values.size, {});
  zeros.values.batch.count = n.values.batch.count;
  return zeros;
}

/// A core's whole result as dense rows, whatever window there is on it.
inline view natural_view(const node& core) {
  const extent size{core.left->values.size.rows,
                    is_product(core) ? core.right->values.size.columns : 1};
  return dense_view(nullptr, core.values.type, size, true, core.left->values.batch.count);
}

/// Whether every leaf and structure has one line, so that all the entries can be seen as one row.
inline bool has_one_line(const node& root) {
  return !any_node(root, [](const node& n) { return is_core(n) || !has_one_line(n.values); });
}

} // namespace tilia::detail
