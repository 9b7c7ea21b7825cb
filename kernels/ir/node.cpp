// Builds nodes, and refuses sizes that do not fit.
#include "ir/operators.hpp"
#include "ir/residues.hpp"
#include "ir/slicing.hpp"
#include "ir/tree.hpp"

#include <tilia/detail/handle.hpp>
#include <tilia/error.hpp>

#include <fmt/core.h>

#include <algorithm>
#include <utility>

namespace tilia::detail {
namespace {

extent product_size(extent left, extent right) {
  if (left.columns != right.rows)
    throw shape_error(fmt::format(
        "prod: the left operand is {}x{} and the right is {}x{}; {} and {} must be equal",
        left.rows, left.columns, right.rows, right.columns, left.columns, right.rows));
  return {left.rows, right.columns};
}

/// Turns a complex product or quotient with a real factor into the operation for that.
void keep_factor_real(node& n) {
  const auto is_real = [](const node* operand) { return parts_of(operand->values.type) == 1; };
  if (n.op == operation::multiply && is_real(n.right))
    std::swap(n.left, n.right);
  if (n.op == operation::multiply && is_real(n.left))
    n.op = operation::scale;
  else if (n.op == operation::divide && is_real(n.right))
    n.op = operation::unscale;
}

/// The batch count of some operands. One that is a single matrix is shared by all the members.
index common_count(node& left, node* right) {
  const index count =
      std::max(left.values.batch.count, right != nullptr ? right->values.batch.count : 1);
  for (node* operand : {&left, right}) {
    if (operand == nullptr || operand->values.batch.count == count)
      continue;
    if (operand->values.batch.count != 1)
      throw shape_error(fmt::format("a batch of {} matrices does not go with one of {}",
                                    operand->values.batch.count, count));
    share(*operand, count);
  }
  return count;
}

} // namespace

bool take_as_real(node& n) {
  if (is_leaf(n) || !is_integer(n.values.type) || n.modulus != 0 || n.op == operation::convert)
    return false;
  const bool left = take_as_real(*n.left);
  const bool right = n.right != nullptr && take_as_real(*n.right);
  if (!left && !right && n.op != operation::pow && n.op != operation::floor &&
      n.op != operation::ceil)
    return false;
  n.operand_type = n.values.type = element_type::float64;
  return true;
}

node combined(operation op, signature types, node& left, node* right) {
  extent size = left.values.size;
  if (op == operation::product)
    size = product_size(size, right->values.size);
  else if (op >= operation::sum && op < operation::add)
    size.columns = 1;
  else if (right != nullptr && right->values.size != size)
    throw shape_error(
        fmt::format("{}: the left operand is {}x{} and the right is {}x{}; they must have one size",
                    text_of(op).name, size.rows, size.columns, right->values.size.rows,
                    right->values.size.columns));
  for (node* operand : {&left, right})
    if (operand != nullptr && !is_integer(types.operands))
      take_as_real(*operand);
  const index count = common_count(left, right);
  node made{op, types.operands, false, {nullptr, types.result, size}, &left, right, {}};
  made.values.batch.count = count;
  settle_modulus(made, types);
  if (parts_of(types.operands) == 2)
    keep_factor_real(made);
  return made;
}

node stacked_product(signature types, node& left, node& right) {
  const extent a = left.values.size;
  const extent b = right.values.size;
  const index count = a.columns != 0 ? b.rows / a.columns : 0;
  if (count * a.columns != b.rows || (count != 0 ? a.rows % count != 0 : count_of(a) != 0))
    throw shape_error(fmt::format("batch_prod: the left operand is {}x{} and the right is {}x{}; "
                                  "for c products they must be c·m x k and c·k x n",
                                  a.rows, a.columns, b.rows, b.columns));
  if (count == 0)
    return constant_node(types.result, {a.rows, b.columns}, {});
  split_rows(left, count);
  split_rows(right, count);
  node products = combined(operation::product, types, left, &right);
  stack(products);
  return products;
}

node node_of(const scalar_value& value, element_type type) {
  const element_type word = value.modulus != 0 ? word_for(value.modulus) : type;
  node made = value.memory ? load_of({value.memory.get(), word, {1, 1}})
                           : constant_node(word, {1, 1}, value.number);
  made.modulus = std::max(made.modulus, value.modulus);
  return made;
}

} // namespace tilia::detail
