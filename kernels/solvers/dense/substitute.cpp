#include "solvers/dense/substitute.hpp"

#include "solvers/dense/gpu/tiles.hpp"
#include "solvers/dense/halving.hpp"
#include "solvers/dense/in_place_kernel.hpp"
#include "solvers/dense/on_host.hpp"
#include "solvers/dense/working_target.hpp"

namespace tilia::detail {
namespace {

/// Whether a CPU solves for the columns one by one.
bool is_thin(const view& b) { return b.size.columns <= 16; }

index leaf_side(const execution& run, const view& b) {
  if (!run.on_cpu())
    return largest_triangle(run.profile(), b.type, b.size.columns);
  return is_thin(b) ? std::min<index>(512, 4096 / facts(b.type).bytes) : cpu_block_side(b.type);
}

void substitute_on_cpu(execution& run, const operand& a, triangle part, const view& b) {
  const term entries = a;
  in_place_kernel kernel(run, is_thin(b) ? "substitute_column" : "substitute", b);
  const index span = is_thin(b) ? 1 : 512 / facts(b.type).bytes;
  kernel.functions().operand("triangle", entries.root(), b.type);
  kernel.call()
      .define("SIDE", leaf_side(run, b))
      .define("SPAN", span)
      .define("TRIANGLE_ALONG_ROWS", runs_along_rows(entries.root()) ? 1 : 0);
  for (const index number : {b.size.rows, b.size.columns, index{part.upper}, index{part.unit}})
    kernel.call().pass(number);
  run.launch(kernel.ended(
      {is_thin(b) ? "solvers/dense/cpu/substitute_column.cl" : "solvers/dense/cpu/substitute.cl"},
      {parts_in(b.size.columns, span), 1}));
}

} // namespace

void substitute(execution& run, const operand& a, triangle part, const view& b) {
  if (count_of(b.size) == 0)
    return;
  const index size = b.size.rows;
  const index side = leaf_side(run, b);
  // The host does about eight multiplications in a unit of its work.
  const bool on_host =
      works_beside_host(run, *b.memory) && !a.entries.memory->exposed_on_device() &&
      is_host_sized(run.options(), substitution_work({std::min(side, size), b.size.columns}) / 8,
                    *b.memory, tilia::device(run.device()));
  // An upper triangle is solved from its last row.
  const auto placed = [&](interval steps) {
    return part.upper ? interval{size - steps.end, size - steps.first} : steps;
  };
  const auto block = [&](interval rows, interval columns) {
    return detail::part(a, placed(rows), placed(columns));
  };
  const auto rows_of_b = [&](interval rows) {
    return detail::part(b, placed(rows), {0, b.size.columns});
  };
  by_halves(
      {0, size}, {side, std::max<index>(side, 8192)},
      [&](interval few) {
        const auto leaf = run.on_cpu() ? substitute_on_cpu : substitute_by_tiles;
        if (on_host)
          substitute_on_host(block(few, few), part, rows_of_b(few));
        else
          leaf(run, block(few, few), part, rows_of_b(few));
      },
      [&](interval done, interval rest) {
        assign(run, rows_of_b(rest), rows_of_b(rest) - prod(block(rest, done), rows_of_b(done)));
      });
}

void solve_triangular(node& a, triangle part, const target& b) {
  working_target x("solve", b, substitution_work(b.entries.size), &a);
  if (x.on_host())
    substitute_on_host(x.read(a), part, x.entries());
  else
    substitute(x.run(), x.read(a), part, x.entries());
  x.deliver();
}

} // namespace tilia::detail
