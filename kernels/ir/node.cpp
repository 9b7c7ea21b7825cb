// Builds nodes, and refuses sizes that do not fit.
#include "ir/batches.hpp"
#include "ir/core.hpp"
#include "ir/residues.hpp"
#include "ir/slicing.hpp"
#include "ir/tree.hpp"

#include <tilia/detail/numbers.hpp>
#include <tilia/detail/slicers.hpp>
#include <tilia/error.hpp>

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <utility>

namespace tilia::detail {
namespace {

/// Turns a complex product or quotient with a real factor into the operation for that.
void keep_factor_real(node& n) {
  const auto is_real = [](const node& operand) { return parts_of(operand.values.type) == 1; };
  if (n.is(op::multiply) && is_real(n.right()))
    n.operands = {n.right(), n.left()};
  if (n.is(op::multiply) && is_real(n.left()))
    n.op = &op::scale;
  else if (n.is(op::divide) && is_real(n.right()))
    n.op = &op::unscale;
}

/// Whether a node is a real power whose exponent is a plain whole number from 0 to 7.
bool has_small_exponent(const node& n) {
  if (!n.is(op::pow) || facts(n.operand_type).kind != number_kind::real ||
      is_integer(n.left().values.type) || !n.right().is(op::constant))
    return false;
  const double exponent = with_type(n.right().values.type, [&](auto tag) {
    return converted<double>(value_of<typename decltype(tag)::type>(n.right().number));
  });
  return exponent >= 0 && exponent <= 7 && exponent == std::trunc(exponent);
}

/// Gives an element-wise node its size, and stretches the broadcasts among its operands to that. A
/// side stays open if it is so in all of them.
void settle_size(node& made) {
  extent& size = made.values.size = {1, 1};
  made.open = {true, true};
  for (const node* operand : made.operands) {
    if (!operand->open.rows && std::exchange(made.open.rows, false))
      size.rows = operand->values.size.rows;
    if (!operand->open.columns && std::exchange(made.open.columns, false))
      size.columns = operand->values.size.columns;
  }
  for (node* operand : made.operands) {
    if (operand->open.any())
      stretch(*operand, size);
    check_same_size(made.op->name, size, operand->values.size);
  }
}

} // namespace

void check_same_size(std::string_view function, extent left, extent right) {
  if (left != right)
    throw shape_error(
        fmt::format("{}: the left operand is {}x{} and the right is {}x{}; they must have one size",
                    function, left.rows, left.columns, right.rows, right.columns));
}

void check_square(std::string_view function, extent size, std::string_view advice) {
  if (size.rows != size.columns)
    throw shape_error(fmt::format("{}: the matrix is {}x{} and must be square{}{}", function,
                                  size.rows, size.columns, advice.empty() ? "" : "; ", advice));
}

bool take_as_real(node& n) {
  if (is_leaf(n) || !is_integer(n.values.type) || n.modulus != 0 || n.is(op::convert) ||
      n.values.type == element_type::boolean)
    return false;
  bool is_real = false;
  for (const operation* exact :
       {&op::pow, &op::floor, &op::ceil, &op::round, &op::trunc, &op::rint})
    is_real = is_real || n.is(*exact);
  for_each_number_operand(n, [&](node& operand) { is_real = take_as_real(operand) || is_real; });
  if (is_real) {
    n.operand_type = element_type::float64;
    n.values.type = n.op->result(n.operand_type);
  }
  return is_real;
}

void stretch(node& root, extent size) {
  const open_sides open = std::exchange(root.open, {});
  const extent own = root.values.size;
  take_slice(root, {{open.rows ? size.rows : own.rows, open.columns ? size.columns : own.columns},
                    {},
                    {open.rows ? 0 : 1, 0},
                    {0, open.columns ? 0 : 1}});
}

node combined(const operation& op, arithmetic numbers, const operand_list& operands) {
  const index count = common_count(op, operands);
  if (count == 0)
    return empty_batch(op, numbers, operands);
  node made{&op, numbers.type, false, {nullptr, op.result(numbers.type), {}}, operands};
  if (op.core != nullptr) {
    for (const node* operand : operands)
      check_sized(*operand);
    made.values.size = op.core->size_of(operands);
  } else {
    settle_size(made);
  }
  if (!is_integer(numbers.type))
    for_each_number_operand(made, take_as_real);
  made.values.batch.count = count;
  settle_modulus(made, numbers);
  if (parts_of(numbers.type) == 2)
    keep_factor_real(made);
  else if (has_small_exponent(made))
    made.op = &op::small_power;
  if (op.core != nullptr)
    op.core->simplify(made);
  return made;
}

node reshaped(element_type type, node& entries, std::size_t rows, std::size_t columns) {
  check_sized(entries);
  const window part = reshaping{rows, columns}(entries.values.size);
  if (entries.values.size.columns == 1 || has_one_line(entries)) {
    node made = combined(op::convert, {type}, {entries});
    take_slice(made, part);
    return made;
  }
  node made = combined(op::formed, {type}, {entries});
  made.windowed = true;
  made.values = sliced(natural_view(made), part);
  return made;
}

node stacked_product(arithmetic numbers, node& left, node& right) {
  const extent a = left.values.size;
  const extent b = right.values.size;
  const index count = a.columns != 0 ? b.rows / a.columns : 0;
  if (count * a.columns != b.rows || (count != 0 ? a.rows % count != 0 : count_of(a) != 0))
    throw shape_error(fmt::format("batch_prod: the left operand is {}x{} and the right is {}x{}; "
                                  "for c products they must be c·m x k and c·k x n",
                                  a.rows, a.columns, b.rows, b.columns));
  if (a.columns == 0)
    return combined(op::product, numbers, {left, right});
  if (count == 0)
    return constant_node(numbers.type, {a.rows, b.columns}, {});
  split_rows(left, count);
  split_rows(right, count);
  node products = combined(op::product, numbers, {left, right});
  if (is_core(products))
    stack(products);
  return products;
}

} // namespace tilia::detail
