#include "solvers/multigrid/coarsening.hpp"

#include "ops/sparse/compressed_rows.hpp"
#include "ops/sparse/rearrange.hpp"
#include "ops/sparse/task_kernels.hpp"
#include "solvers/preconditioners/diagonal.hpp"

#include <cmath>

namespace tilia::detail {
namespace {

/// Of the largest link at either end, between unknowns and between blocks of them.
constexpr double strong_share = 0.2;
constexpr double strong_block_share = 0.1;
/// Over the spectral radius. It is above the usual 4/3, since that radius has a margin.
constexpr double jacobi_weight = 1.55;

task_kernels transfer_kernels(formula_queue& queue, element_type type) {
  return {queue.flushed(), {"solvers/multigrid/transfer.cl"}, type};
}

/// A step of Jacobi's iteration that uses only the strong links. Its pattern is their graph.
sparse_pointer strong_smoother(formula_queue& queue, const smoothed_matrix& level, double share) {
  const sparse_data& a = *level.a;
  const index rows = a.pattern->size.rows;
  const array scales =
      queue.computed(element_sqrt(element_abs(level.inverse_diagonal.whole))).memory;
  const array largest = new_column(real_type(a.type), rows).memory;
  const array lengths = new_array<index>(rows + 1);
  const task_kernels kernels(queue.flushed(), {"solvers/multigrid/strength.cl"}, a.type);
  kernels.launch("find_largest_link", rows, a, scales, overwritten{largest});
  kernels.launch("count_strong_links", rows, a, scales, largest, share, overwritten{lengths});
  sparse_pointer made =
      unfilled(pattern_with_lengths(queue.flushed(), a.pattern->size, lengths), a.type);
  kernels.launch("fill_strong_links", rows, a, scales, largest, share,
                 level.inverse_diagonal.memory, jacobi_weight / level.radius, lengths,
                 overwritten{made->pattern->columns}, overwritten{made->values});
  return made;
}

struct aggregates {
  /// The aggregate of each point, or −1.
  array labels;
  index count;
};

aggregates aggregates_in(execution& run, const sparse_pattern& graph) {
  const index points = graph.size.rows;
  const task_kernels kernels(run, {"solvers/multigrid/aggregates.cl"});
  const array keys = new_array<std::uint32_t>(points);
  const array nearby = new_array<std::uint32_t>(points);
  const array roots = new_array<index>(points + 1);
  const array open_round = new_array<index>(1);
  kernels.launch("draw_key", points, graph, overwritten{keys}, overwritten{nearby});
  for (index round = 0; round == 0 || open_round->element<index>(0) == round;) {
    ++round;
    kernels.launch("spread_key", points, graph, keys, updated{nearby});
    kernels.launch("decide_vertex", points, graph, nearby, round, updated{keys}, updated{roots},
                   updated{open_round});
  }
  sum_exclusively(run, roots, points + 1);
  const array labels = new_array<std::int32_t>(points);
  kernels.launch("join_root", points, graph, keys, roots, overwritten{nearby});
  kernels.launch("join_neighbour", points, graph, nearby, overwritten{labels});
  return {labels, roots->element<index>(points)};
}

/// An aggregate has `width` unknowns. See transfer.cl.
sparse_pointer tentative_prolongator(formula_queue& queue, const sparse_data& a,
                                     const aggregates& groups, const smooth_space& space,
                                     index width) {
  const index rows = a.pattern->size.rows;
  const task_kernels kernels = transfer_kernels(queue, a.type);
  const array lengths = new_array<index>(rows + 1);
  kernels.launch("count_tentative_row", rows, groups.labels, space.block,
                 space.vectors.memory ? width : 1, overwritten{lengths});
  sparse_pointer made = unfilled(
      pattern_with_lengths(queue.flushed(), {rows, groups.count * width}, lengths), a.type);
  kernels.launch("fill_tentative_row", rows, groups.labels, space.block, width,
                 space.vectors.memory, lengths, overwritten{made->pattern->columns},
                 overwritten{made->values});
  return made;
}

/// The matrix that has an entry for each block: the sum of its magnitudes.
smoothed_matrix links_between_points(formula_queue& queue, const sparse_data& a, index block) {
  const index points = a.pattern->size.rows / block;
  const aggregates each_alone{
      queue.computed(element_cast(element_type::int32, term(position_node({points, 1}, 0, {1, 0}))))
          .memory,
      points};
  const sparse_pointer merging = tentative_prolongator(queue, a, each_alone, {block, {}}, 1);
  const sparse_pointer sizes = with_values(
      a, a.type, queue.computed(element_cast(a.type, element_abs(a.values_view()))).memory);
  execution& run = queue.flushed();
  const sparse_pointer links = sparse_product(run, *sparse_transposed(run, *merging),
                                              *sparse_product(run, *sizes, *merging));
  return {
      links,
      queue.computed(inverse_above(diagonal_of(queue, *links), number_term(real_type(a.type), 0))),
      1};
}

sparse_pointer orthonormalized(formula_queue& queue, const sparse_data& tentative,
                               handle& vectors) {
  const index width = vectors.whole.size.columns;
  const index coarse_rows = tentative.pattern->size.columns;
  const sparse_pointer turned = sparse_transposed(queue.flushed(), tentative);
  vectors = allocate(tentative.type, {coarse_rows, width});
  transfer_kernels(queue, tentative.type)
      .launch("orthonormalize", coarse_rows / width, turned->pattern->row_starts, width,
              std::sqrt(epsilon_of(tentative.type)), updated{turned->values},
              updated{vectors.memory});
  return sparse_transposed(queue.flushed(), *turned);
}

} // namespace

sparse_pointer smoothed_prolongator(formula_queue& queue, const smoothed_matrix& level,
                                    smooth_space& space) {
  const sparse_data& a = *level.a;
  // Dropping links within blocks would change what A does to the smooth vectors.
  const bool is_scalar = space.block == 1 && !space.vectors.memory;
  const sparse_pointer smoother = strong_smoother(queue, level, is_scalar ? strong_share : 0);
  const sparse_pointer graph =
      is_scalar
          ? smoother
          : strong_smoother(queue, links_between_points(queue, a, space.block), strong_block_share);
  const aggregates groups = aggregates_in(queue.flushed(), *graph->pattern);
  const index width = space.vectors.memory ? space.vectors.whole.size.columns : space.block;
  if (groups.count == 0 || 5 * groups.count * width > 4 * a.pattern->size.rows)
    return nullptr;
  sparse_pointer tentative = tentative_prolongator(queue, a, groups, space, width);
  if (space.vectors.memory)
    tentative = orthonormalized(queue, *tentative, space.vectors);
  space.block = width;
  return sparse_product(queue.flushed(), *smoother, *tentative);
}

handle restricted_weights(formula_queue& queue, const sparse_data& restriction,
                          const handle& weights) {
  const index rows = restriction.pattern->size.rows;
  handle coarse = new_column(weights.whole.type, rows);
  transfer_kernels(queue, restriction.type)
      .launch("restrict_weight", rows, restriction, weights.memory, overwritten{coarse.memory});
  return coarse;
}

} // namespace tilia::detail
