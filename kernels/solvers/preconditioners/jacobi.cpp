// The inverse of the diagonal, or of the blocks along it.
#include "ops/sparse/compressed_rows.hpp"
#include "ops/sparse/task_kernels.hpp"
#include "runtime/rounding.hpp"
#include "solvers/iterative/linear_operator.hpp"
#include "solvers/preconditioners/diagonal.hpp"

#include <tilia/detail/batch_solvers.hpp>

#include <fmt/core.h>

namespace tilia::detail {
namespace {

class jacobi_operator final : public linear_operator {
public:
  explicit jacobi_operator(handle inverse)
      : linear_operator("jacobi", {inverse.whole.size.rows, inverse.whole.size.rows}),
        inverse_(std::move(inverse)) {}

  linear_map on(formula_queue& /*queue*/, element_type type) const override {
    return [this, type](const view& x) { return element_cast(type, inverse_.whole * x); };
  }

private:
  handle inverse_;
};

handle inverse_blocks(const handle& blocks, index side) {
  try {
    node members = load_of(split_rows(blocks.whole, blocks.whole.size.rows / side));
    const handle stack = invert_members(blocks.whole.type, members).stack;
    handle by_rows = allocate(blocks.whole.type, blocks.whole.size);
    assign(by_rows, term(stack.whole).root());
    return by_rows;
  } catch (const singular_error& failure) {
    const std::size_t top = failure.member() * static_cast<std::size_t>(side);
    throw singular_error(
        fmt::format("block_jacobi: the block that begins in row {} is singular", top), top);
  }
}

} // namespace

operator_pointer make_jacobi(const sparse_data& a) {
  return made_on_device("jacobi", a, [&](formula_queue& queue) {
    const diagonal_entries diagonal = diagonal_of(queue, a);
    check_diagonal("jacobi", queue, diagonal);
    return std::make_shared<jacobi_operator>(
        queue.computed(inverse_above(diagonal, number_term(real_type(a.type), 0))));
  });
}

operator_pointer make_block_jacobi(const sparse_data& a, std::size_t block_size) {
  if (block_size == 0)
    throw shape_error("block_jacobi: a block has at least one row");
  return made_on_device("block_jacobi", a, [&](formula_queue& queue) {
    const index rows = a.pattern->size.rows;
    const auto side = static_cast<index>(std::min(block_size, static_cast<std::size_t>(rows)));
    const task_kernels kernels(queue.flushed(), {"solvers/preconditioners/diagonal.cl"}, a.type);
    const handle blocks = allocate(a.type, {rounded_up(rows, side), side});
    kernels.launch("copy_block_row", blocks.whole.size.rows, a, rows, side, updated{blocks.memory});
    const index count = rows / side * side * side + rows % side * (rows % side);
    const sparse_pointer inverse =
        unfilled(new_pattern({rows, rows}, count, new_array<index>(rows + 1),
                             new_array<std::int32_t>(count)),
                 a.type);
    kernels.launch("store_block_row", rows, rows, side, inverse_blocks(blocks, side).memory,
                   overwritten{inverse->pattern->row_starts},
                   overwritten{inverse->pattern->columns}, overwritten{inverse->values});
    return product_operator("block_jacobi", {inverse});
  });
}

} // namespace tilia::detail
