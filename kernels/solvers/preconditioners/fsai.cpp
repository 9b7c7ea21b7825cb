#include "ops/sparse/compressed_rows.hpp"
#include "ops/sparse/task_kernels.hpp"
#include "solvers/iterative/linear_operator.hpp"

#include <fmt/core.h>

namespace tilia::detail {

operator_pointer make_fsai(const sparse_data& a) {
  return made_on_device("fsai", a, [&](formula_queue& queue) {
    const index rows = a.pattern->size.rows;
    const task_kernels kernels(queue.flushed(), {"solvers/preconditioners/fsai.cl"}, a.type);
    const array lengths = new_array<index>(rows + 1);
    kernels.launch("count_inverse_row", rows, a, overwritten{lengths});
    const sparse_pointer g =
        unfilled(pattern_with_lengths(queue.flushed(), a.pattern->size, lengths), a.type);
    const array fault = new_array<std::int32_t>(1);
    kernels.launch("find_inverse_row", rows, a, rows, lengths, overwritten{g->pattern->columns},
                   overwritten{g->values}, updated{fault});
    if (const index row = rows - fault->element<std::int32_t>(0); row != rows)
      throw singular_error(
          fmt::format("fsai: the matrix is not positive definite, as row {} shows", row),
          static_cast<std::size_t>(row));
    return product_operator("fsai", {g, adjoint_of(queue, *g)});
  });
}

} // namespace tilia::detail
