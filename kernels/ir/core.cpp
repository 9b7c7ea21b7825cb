#include "ir/core.hpp"
#include "ir/views.hpp"

#include <tilia/error.hpp>

#include <fmt/core.h>

namespace tilia::detail {
namespace {

/// `count` indices from `first`, in steps of `step`.
struct indices {
  index first;
  index step;
  index count;
};

/// Slices the dimensions of a core's operands that run along one axis.
void slice_along(node& n, axis along, indices kept) {
  for (std::size_t k = 0; k < n.operands.size(); ++k) {
    const axes own = n.op->core->axes_of(k);
    const extent size = n.operands[k].values.size;
    const indices rows = own.rows == along ? kept : indices{0, 1, size.rows};
    const indices columns = own.columns == along ? kept : indices{0, 1, size.columns};
    if (own.has(along))
      take_slice(n.operands[k], {{rows.count, columns.count},
                                 {rows.first, columns.first},
                                 {rows.step, 0},
                                 {0, columns.step}});
  }
}

} // namespace

// Any choice of rows and columns can be pushed down, but not a diagonal. A broadcast could, but
// would compute the same entry many times.
bool slice_by_axes(node& n, const window& part) {
  const indices rows{part.first.rows, part.down.rows, part.size.rows};
  const indices columns{part.first.columns, part.across.columns, part.size.columns};
  const auto can_take = [&](axis along, indices kept, index sideways, index length) {
    const bool keeps_all =
        kept.first == 0 && kept.count == length && (kept.step == 1 || length <= 1);
    return (kept.count <= 1 || (kept.step != 0 && sideways == 0)) && (keeps_all || spans(n, along));
  };
  if (!can_take(axis::rows, rows, part.down.columns, n.values.size.rows) ||
      !can_take(axis::columns, columns, part.across.rows, n.values.size.columns))
    return false;
  slice_along(n, axis::rows, rows);
  slice_along(n, axis::columns, columns);
  return true;
}

bool slice_either_way(node& n, const window& part, void (*turn)(node&),
                      bool (*slice)(node&, const window&)) {
  if (slice(n, part))
    return true;
  turn(n);
  if (slice(n, on_transpose(part)))
    return true;
  turn(n);
  return false;
}

void check_inner_sizes(extent left, extent right) {
  if (left.columns != right.rows)
    throw shape_error(fmt::format(
        "prod: the left operand is {}x{} and the right is {}x{}; {} and {} must be equal",
        left.rows, left.columns, right.rows, right.columns, left.columns, right.rows));
}

index depth_of(const node& n) {
  for (std::size_t k = 0; k < n.operands.size(); ++k) {
    const axes own = n.op->core->axes_of(k);
    const extent size = n.operands[k].values.size;
    if (own.has(axis::depth))
      return own.rows == axis::depth ? size.rows : size.columns;
  }
  return 1;
}

bool spans(const node& n, axis wanted) {
  for (std::size_t k = 0; k < n.operands.size(); ++k)
    if (n.op->core->axes_of(k).has(wanted))
      return true;
  return false;
}

void take_depth(node& n, index first, index count) {
  slice_along(n, axis::depth, {first, 1, count});
}

} // namespace tilia::detail
