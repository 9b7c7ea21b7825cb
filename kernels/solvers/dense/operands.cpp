#include "solvers/dense/operands.hpp"

#include "exec/plan/assign.hpp"

namespace tilia::detail {

operand_nodes::operand_nodes(const operand& a)
    : load_(load_of(a.entries)), conjugate_(combined(op::conj, {a.entries.type}, {load_})),
      root_(a.conjugated && parts_of(a.entries.type) == 2 ? &conjugate_ : &load_) {}

void subtract_product(execution& run, const view& c, const operand& a, const operand& b) {
  const arithmetic types{c.type};
  operand_nodes left(a);
  operand_nodes right(b);
  node old = load_of(c);
  node product = combined(op::product, types, {left.root(), right.root()});
  node difference = combined(op::subtract, types, {old, product});
  assign_on_device(run, c, difference);
}

void copy_entries(execution& run, const view& to, const view& from) {
  node source = load_of(from);
  assign_on_device(run, to, source);
}

handle allocate_like(const view& like, extent size) {
  return allocate(like.type, size, runs_along_rows(like));
}

} // namespace tilia::detail
