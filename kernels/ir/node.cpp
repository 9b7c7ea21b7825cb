// Builds nodes and windows, and refuses sizes and indices that do not fit.
#include "ir/operators.hpp"
#include "ir/residues.hpp"
#include "ir/tree.hpp"

#include <tilia/detail/slicing.hpp>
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

extent batch_size(extent left, extent right) {
  const index members = left.columns != 0 ? right.rows / left.columns : 0;
  if (members * left.columns != right.rows ||
      (members != 0 ? left.rows % members != 0 : left.rows * left.columns != 0))
    throw shape_error(fmt::format("batch_prod: the left operand is {}x{} and the right is {}x{}; "
                                  "for c products they must be c·m x k and c·k x n",
                                  left.rows, left.columns, right.rows, right.columns));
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

bool moves_down(extent step, index count) {
  return count <= 1 || (step.rows != 0 && step.columns == 0);
}

/// Narrows the operand of a core to the rows from which a window's rows are computed.
void slice_rows(node& operand, const window& part) {
  take_slice(operand, {{part.size.rows, operand.values.size.columns},
                       {part.first.rows, 0},
                       {part.down.rows, 0},
                       {0, 1}});
}

/// Narrows a product by narrowing its operands. That works for any choice of rows and columns, but
/// not for a diagonal; and for a broadcast it would compute the same entry many times.
bool select_operands(node& product, window part) {
  const auto flipped = [](extent step) { return extent{step.columns, step.rows}; };
  if (!moves_down(part.down, part.size.rows) ||
      !moves_down(flipped(part.across), part.size.columns)) {
    if (!moves_down(flipped(part.down), part.size.rows) ||
        !moves_down(part.across, part.size.columns))
      return false;
    std::swap(product.left, product.right);
    transpose(*product.left);
    transpose(*product.right);
    part = {part.size, flipped(part.first), flipped(part.down), flipped(part.across)};
  }
  const index depth = product.left->values.size.columns;
  slice_rows(*product.left, part);
  take_slice(
      *product.right,
      {{depth, part.size.columns}, {0, part.first.columns}, {1, 0}, {0, part.across.columns}});
  return true;
}

/// Narrows a batch to some whole members, and some of their columns.
bool select_members(node& batch, const window& part) {
  const index depth = batch.left->values.size.columns;
  const index height =
      std::max<index>(batch.left->values.size.rows / std::max<index>(members_of(batch), 1), 1);
  if (part.down != extent{1, 0} || part.across != extent{0, 1} || part.first.rows % height != 0 ||
      part.size.rows % height != 0)
    return false;
  slice_rows(*batch.left, part);
  take_slice(*batch.right, {{part.size.rows / height * depth, part.size.columns},
                            {part.first.rows / height * depth, part.first.columns}});
  return true;
}

bool select_inside(node& core, const window& part) {
  if (core.op == operation::batch_product)
    return select_members(core, part);
  if (core.op == operation::product)
    return select_operands(core, part);
  if (!is_reduction(core) || part.size.columns != 1 || !moves_down(part.down, part.size.rows))
    return false;
  slice_rows(*core.left, part);
  return true;
}

void check_inside(const slice& indices, index size, std::string_view what, extent whole) {
  const auto limit = static_cast<std::size_t>(size);
  index reach = 0;
  index last = 0;
  if (indices.size() == 0
          ? indices.start() <= limit
          : indices.start() < limit && static_cast<index>(indices.size()) > 0 &&
                !__builtin_mul_overflow(indices.size() - 1, indices.stride(), &reach) &&
                !__builtin_add_overflow(indices.start(), reach, &last) && last >= 0 && last < size)
    return;
  throw shape_error(fmt::format("view: {} {} from {} in steps of {} do not lie inside {}x{}",
                                indices.size(), what, indices.start(), indices.stride(), whole.rows,
                                whole.columns));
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
  else if (op == operation::batch_product)
    size = batch_size(size, right->values.size);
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
  node made{op, types.operands, false, {nullptr, types.result, size}, &left, right, {}};
  settle_modulus(made, types);
  if (parts_of(types.operands) == 2)
    keep_factor_real(made);
  return made;
}

node node_of(const scalar_value& value, element_type type) {
  const element_type word = value.modulus != 0 ? word_for(value.modulus) : type;
  node made = value.memory ? load_of({value.memory.get(), word, {1, 1}})
                           : constant_node(word, {1, 1}, value.number);
  made.modulus = std::max(made.modulus, value.modulus);
  return made;
}

void take_slice(node& root, const window& part) {
  if (is_core(root)) {
    if (!root.windowed && !select_inside(root, part)) {
      root.windowed = true;
      root.values = dense_view(nullptr, root.values.type, root.values.size, true);
    }
  } else {
    for (node* operand : {root.left, root.right})
      if (operand != nullptr)
        take_slice(*operand, part);
  }
  root.values = sliced(root.values, part);
}

window slices::operator()(extent size) const {
  const auto is_all = [](const slice& s) {
    return s.start() == 0 && s.stride() == 1 && s.size() == every_index;
  };
  if (is_all(rows))
    return slices{range(0, static_cast<std::size_t>(size.rows)), columns}(size);
  if (is_all(columns))
    return slices{rows, range(0, static_cast<std::size_t>(size.columns))}(size);
  check_inside(rows, size.rows, "rows", size);
  check_inside(columns, size.columns, "columns", size);
  // The stride of a single index is never used, and may be anything.
  const auto step = [](const slice& indices) { return indices.size() > 1 ? indices.stride() : 1; };
  return {{static_cast<index>(rows.size()), static_cast<index>(columns.size())},
          {static_cast<index>(rows.start()), static_cast<index>(columns.start())},
          {step(rows), 0},
          {0, step(columns)}};
}

window one_row::operator()(extent size) const {
  if (row >= static_cast<std::size_t>(size.rows))
    throw shape_error(fmt::format("row: there is no row {} in {}x{}", static_cast<index>(row),
                                  size.rows, size.columns));
  return {{size.columns, 1}, {static_cast<index>(row), 0}, {0, 1}, {1, 0}};
}

window one_column::operator()(extent size) const {
  if (column >= static_cast<std::size_t>(size.columns))
    throw shape_error(fmt::format("column: there is no column {} in {}x{}",
                                  static_cast<index>(column), size.rows, size.columns));
  return {{size.rows, 1}, {0, static_cast<index>(column)}};
}

window diagonal::operator()(extent size) const {
  if (above > size.columns || above < -size.rows)
    throw shape_error(
        fmt::format("diag: there is no diagonal {} in {}x{}", above, size.rows, size.columns));
  const extent first{std::max<index>(-above, 0), std::max<index>(above, 0)};
  return {
      {std::min(size.rows - first.rows, size.columns - first.columns), 1}, first, {1, 1}, {0, 1}};
}

window only_line::operator()(extent size) const {
  if (size.rows != 1 && size.columns != 1)
    throw shape_error(fmt::format("a {}x{} matrix is not a vector", size.rows, size.columns));
  return size.columns == 1 ? window{size, {}} : transposing(size);
}

} // namespace tilia::detail
