#include "solvers/multigrid/hierarchy.hpp"

#include "ops/sparse/rearrange.hpp"
#include "solvers/multigrid/coarsening.hpp"
#include "solvers/multigrid/pseudoinverse.hpp"
#include "solvers/preconditioners/diagonal.hpp"

#include <fmt/core.h>

#include <cmath>

namespace tilia::detail {
namespace {

constexpr index most_coarsest_rows = 160;

/// Gives a level its transfers, or leaves it as the last.
using transfer_rule = std::function<void(grid_level& level, std::size_t number)>;

/// The weights are the magnitudes of A's diagonal, restricted to each level. What is below `floor`
/// times those is rounding error. That is all that is left of a singular part of A once it has been
/// merged into one point.
grid_hierarchy galerkin_levels(formula_queue& queue, sparse_pointer a, handle weights, double floor,
                               const transfer_rule& add_transfers) {
  grid_hierarchy made;
  for (;;) {
    if (a->pattern->size.rows <= most_coarsest_rows) {
      made.levels.push_back({{a, {}, 1}});
      made.inverse = weighted_pseudoinverse(*a, weights.whole, floor);
      return made;
    }
    const diagonal_entries diagonal = diagonal_of(queue, *a);
    const handle inverse = queue.computed(inverse_above(diagonal, floor * weights.whole));
    grid_level& level = made.levels.emplace_back(
        smoothed_matrix{a, inverse, spectral_radius(queue, *a, diagonal, inverse.whole)});
    add_transfers(level, made.levels.size() - 1);
    if (!level.prolongator)
      return made;
    weights = restricted_weights(queue, *level.restriction, weights);
    a = sparse_product(queue.flushed(), *level.restriction,
                       *sparse_product(queue.flushed(), *a, *level.prolongator));
  }
}

grid_hierarchy in_float(formula_queue& queue, const grid_hierarchy& exact, double scale) {
  const element_type type = floating_type(element_type::float32, parts_of(exact.type()));
  const auto inverse_of_scaled = [&](const handle& inverse) {
    if (!inverse.memory)
      return inverse;
    handle copy = allocate(type, inverse.whole.size);
    assign(queue.flushed(), copy.whole, 1 / scale * inverse.whole);
    return copy;
  };
  grid_hierarchy made{{}, inverse_of_scaled(exact.inverse), scale};
  for (const auto& [matrix, prolongator, restriction] : exact.levels)
    made.levels.push_back({{scaled_copy(queue, *matrix.a, type, scale),
                            inverse_of_scaled(matrix.inverse_diagonal), matrix.radius},
                           prolongator ? scaled_copy(queue, *prolongator, type) : nullptr,
                           restriction ? scaled_copy(queue, *restriction, type) : nullptr});
  return made;
}

/// Rounding to float changes D⁻¹A by its epsilon, which matters only beside eigenvalues as small as
/// that. A cycle brings out the smallest.
bool converges_alike(formula_queue& queue, const grid_hierarchy& narrow, const sparse_data& a,
                     const view& weights) {
  const handle b = queue.computed(element_cast(a.type, narrow.scale * weights));
  const handle x = queue.computed(1 / narrow.scale * v_cycle(queue, narrow, a.type)(b.whole));
  const handle image = queue.computed(narrow.scale * prod(a, x.whole));
  const double energy = queue.value_of(real(inner_prod(x.whole, image.whole)));
  return std::abs(energy) > 32 * epsilon_of(narrow.type()) *
                                queue.value_of(real(inner_prod(x.whole, b.whole * x.whole)));
}

/// A cycle is bound by its bytes, so the levels are kept in float where that does no harm.
grid_hierarchy build(formula_queue& queue, const sparse_pointer& a, double floor,
                     const transfer_rule& add_transfers) {
  const diagonal_entries diagonal = diagonal_of(queue, *a);
  check_diagonal("amg", queue, diagonal);
  const handle weights = queue.computed(element_abs(diagonal.values.whole));
  grid_hierarchy exact =
      galerkin_levels(queue, a, weights, std::max(floor, 16 * epsilon_of(a->type)), add_transfers);
  if (real_type(a->type) == element_type::float32 || exact.levels.size() == 1)
    return exact;
  const double most = queue.value_of(largest(weights.whole));
  const double spread =
      most *
      queue.value_of(largest(element_abs(exact.levels.front().matrix.inverse_diagonal.whole)));
  if (!(spread < 0x1p50))
    return exact;
  grid_hierarchy narrow = in_float(queue, exact, std::ldexp(1., -std::ilogb(most)));
  return converges_alike(queue, narrow, *a, weights.whole) ? std::move(narrow) : std::move(exact);
}

class multigrid_operator final : public linear_operator {
public:
  explicit multigrid_operator(grid_hierarchy grids)
      : linear_operator("amg", grids.levels.front().matrix.a->pattern->size),
        grids_(std::move(grids)) {}

  linear_map on(formula_queue& queue, element_type type) const override {
    return v_cycle(queue, grids_, type);
  }
  const grid_hierarchy& grids() const { return grids_; }

private:
  grid_hierarchy grids_;
};

const grid_hierarchy& grids_of(const linear_operator& made) {
  return dynamic_cast<const multigrid_operator&>(made).grids();
}

smooth_space checked_space(const sparse_data& a, std::size_t block_size, node* vectors) {
  const index rows = a.pattern->size.rows;
  if (block_size == 0 || static_cast<std::size_t>(rows) % block_size != 0)
    throw shape_error(
        fmt::format("amg: {} rows are no whole number of blocks of {}", rows, block_size));
  smooth_space space{static_cast<index>(block_size), {}};
  if (vectors == nullptr)
    return space;
  if (const extent size = vectors->values.size;
      size.rows != rows || size.columns == 0 || size.columns > 64)
    throw shape_error(fmt::format(
        "amg: the near-null space is {}x{}, and must have {} rows and from 1 to 64 columns",
        size.rows, size.columns, rows));
  space.vectors = allocate(a.type, extent{});
  assign(space.vectors, *vectors);
  return space;
}

} // namespace

operator_pointer make_multigrid(const sparse_pointer& a, std::size_t block_size,
                                node* near_null_space) {
  return made_on_device("amg", *a, [&](formula_queue& queue) {
    smooth_space space = checked_space(*a, block_size, near_null_space);
    return std::make_shared<multigrid_operator>(
        build(queue, a, 0, [&](grid_level& level, std::size_t /*number*/) {
          level.prolongator = smoothed_prolongator(queue, level.matrix, space);
          level.restriction = level.prolongator ? adjoint_of(queue, *level.prolongator) : nullptr;
        }));
  });
}

operator_pointer updated_multigrid(const linear_operator& old, const sparse_pointer& a) {
  if (const extent size = a->pattern->size; size != old.size())
    throw shape_error(fmt::format("update: the levels are for {} unknowns, and the matrix is {}x{}",
                                  old.size().rows, size.rows, size.columns));
  const grid_hierarchy& kept = grids_of(old);
  // Transfers that were rounded to float miss a null vector by that epsilon, and so give it an
  // eigenvalue of the square.
  const double floor = std::pow(4 * epsilon_of(kept.type()), 2);
  return made_on_device("amg", *a, [&](formula_queue& queue) {
    return std::make_shared<multigrid_operator>(
        build(queue, a, floor, [&](grid_level& level, std::size_t number) {
          if (const grid_level& before = kept.levels.at(number); before.prolongator) {
            level.prolongator = scaled_copy(queue, *before.prolongator, a->type);
            level.restriction = scaled_copy(queue, *before.restriction, a->type);
          }
        }));
  });
}

std::vector<std::size_t> multigrid_sizes(const linear_operator& hierarchy) {
  std::vector<std::size_t> sizes;
  for (const grid_level& level : grids_of(hierarchy).levels)
    sizes.push_back(static_cast<std::size_t>(level.matrix.a->pattern->size.rows));
  return sizes;
}

std::string describe_multigrid(const linear_operator& hierarchy) {
  const grid_hierarchy& grids = grids_of(hierarchy);
  std::string text = fmt::format("{:>5} {:>11} {:>12}\n", "level", "rows", "entries");
  double entries = 0;
  for (std::size_t number = 0; const grid_level& level : grids.levels) {
    text += fmt::format("{:>5} {:>11} {:>12}\n", number++, level.matrix.a->pattern->size.rows,
                        level.matrix.a->count());
    entries += static_cast<double>(level.matrix.a->count());
  }
  return text + fmt::format("{:.2f} times the entries of the matrix, in {}\n",
                            entries / std::max(1., static_cast<double>(
                                                       grids.levels.front().matrix.a->count())),
                            facts(grids.type()).number);
}

} // namespace tilia::detail
