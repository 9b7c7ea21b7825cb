#pragma once

#include "ir/step.hpp"

#include <forward_list>

namespace tilia::detail {

/// Owns the nodes of the expressions that the library writes for itself.
class node_pool {
public:
  node& keep(const node& n) { return nodes_.emplace_front(n); }

  node& load(const view& source, std::uint64_t modulus = 0) {
    node& made = keep(load_of(source));
    made.modulus = modulus;
    return made;
  }

  /// An integer of any type, taken from the low bytes of `value`.
  node& integer(element_type type, extent size, std::uint64_t value) {
    return keep(constant_node(type, size, constant_of(value)));
  }

  template <class... Nodes>
  node& apply(const operation& op, arithmetic numbers, Nodes&... operands) {
    return keep(combined(op, numbers, {operands...}));
  }

  /// A whole expression again, which can be narrowed or planned apart from the first.
  node& copy(const node& root) {
    node& made = keep(root);
    for (node*& operand : made.operands)
      operand = &copy(*operand);
    return made;
  }

  output copy(const output& work) {
    output made{work.destination, &copy(*work.root), nullptr, work.old, work.trails};
    walk(*made.root, [&](node& n) {
      made.core = is_core(n) ? &n : made.core;
      return !is_core(n);
    });
    return made;
  }

  /// Takes over another pool's nodes, which stay where they are.
  void absorb(node_pool& other) { nodes_.splice_after(nodes_.before_begin(), other.nodes_); }

private:
  std::forward_list<node> nodes_;
};

} // namespace tilia::detail
