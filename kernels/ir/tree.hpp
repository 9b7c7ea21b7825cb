// Questions about a lowered expression.
#pragma once

#include "ir/types.hpp"

#include <tilia/detail/node.hpp>
#include <tilia/detail/storage.hpp>

#include <algorithm>
#include <cstdlib>

namespace tilia::detail {

inline bool is_leaf(const node& n) { return n.left == nullptr; }

/// Whether each entry depends on many entries of the operands, so that the node needs a kernel of
/// its own kind. A kernel has at most one such node, its core.
inline bool is_core(const node& n) { return !is_leaf(n) && n.op < operation::add; }

/// Whether it is a matrix product, or a batch of them.
inline bool is_product(const node& n) {
  return n.op == operation::product || n.op == operation::batch_product;
}

/// How many products a node stands for.
inline index members_of(const node& n) {
  if (n.op != operation::batch_product)
    return 1;
  return n.right->values.size.rows / std::max<index>(n.left->values.size.columns, 1);
}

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

inline index count_of(extent size) { return size.rows * size.columns; }

inline std::size_t bytes_of(const view& v) {
  return static_cast<std::size_t>(count_of(v.size) * facts(v.type).bytes);
}

/// Whether a write to all of a view leaves other values in its storage, which must then be kept.
inline old_values untouched_by(const view& written) {
  return bytes_of(written) == written.memory->bytes() ? old_values::discard : old_values::keep;
}

/// Whether two views of one size name the same elements in the same order.
inline bool same_mapping(const view& a, const view& b) {
  return a.type == b.type && a.size == b.size && a.offset == b.offset &&
         (a.size.rows <= 1 || a.row_stride == b.row_stride) &&
         (a.size.columns <= 1 || a.column_stride == b.column_stride);
}

inline bool same_view(const view& a, const view& b) {
  return a.memory == b.memory && same_mapping(a, b);
}

/// Whether some entries of the view are one element.
inline bool repeats(const view& v) {
  return (v.size.rows > 1 && v.row_stride == 0) || (v.size.columns > 1 && v.column_stride == 0);
}

/// Whether neighbours in a row are nearer in memory than neighbours in a column.
inline bool runs_along_rows(const view& v) {
  if (v.size.rows == 1 || v.size.columns == 1)
    return v.size.rows == 1;
  return std::abs(v.column_stride) <= std::abs(v.row_stride);
}

/// The same, for most of the loads of an expression.
inline bool runs_along_rows(const node& root) {
  int votes = 0;
  for_each_load(root, [&](const view& v) {
    if (!repeats(v))
      votes += runs_along_rows(v) ? 1 : -1;
  });
  return votes >= 0;
}

/// A view of whole rows one after another, or of whole columns.
inline view dense_view(storage* memory, element_type type, extent size, bool along_rows) {
  return {memory, type, size, 0, along_rows ? size.columns : 1, along_rows ? 1 : size.rows};
}

inline view diagonal_of(const view& v) {
  return sliced(v, {{std::min(v.size.rows, v.size.columns), 1}, {}, {1, 1}});
}

/// Whether the entries fill a stretch of memory that begins at the first, with no gap.
inline bool is_dense(const view& v) {
  view dense = dense_view(v.memory, v.type, v.size, runs_along_rows(v));
  dense.offset = v.offset;
  return same_mapping(v, dense);
}

/// The size of a core's whole result, whatever window there is on it.
inline extent natural_size(const node& core) {
  return {core.left->values.size.rows, is_product(core) ? core.right->values.size.columns : 1};
}

/// Whether the rows of every leaf follow one another, so that they can be seen as one long row.
inline bool has_one_line(const view& v) { return v.row_stride == v.size.columns * v.column_stride; }
inline bool has_one_line(const node& root) {
  return !any_node(
      root, [](const node& n) { return is_core(n) || (is_leaf(n) && !has_one_line(n.values)); });
}
inline window as_one_line(extent size) { return {{1, count_of(size)}, {}, {}, {0, 1}}; }

} // namespace tilia::detail
