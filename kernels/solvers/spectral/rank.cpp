// What follows from the singular values that are above rounding.
#include "solvers/spectral/svd.hpp"

#include <fmt/core.h>

#include <cmath>

namespace tilia::detail {
namespace {

/// The decomposition of a matrix, which is left in the scale of its copy, where no value overflows.
struct revealed_rank {
  revealed_rank(const char* function, execution& run, const scaled_matrix& a, wanted parts,
                std::optional<double> tolerance)
      : scale(a.scale) {
    if (!(tolerance.value_or(0) >= 0))
      throw error(fmt::format("{}: the tolerance must not be negative", function));
    const view& entries = a.entries.whole;
    found = decompose_general(run, {a.entries, 1}, parts);
    const double share = tolerance.value_or(
        4 * epsilon_of(entries.type) *
        std::sqrt(static_cast<double>(std::max(entries.size.rows, entries.size.columns))));
    const std::vector<double> values = real_entries(run, found.values.whole);
    rank =
        std::ranges::count_if(values, [&](double value) { return value > share * values.front(); });
  }

  /// The pseudoinverse is this times the adjoint of `left()`.
  term weighted_right() const {
    const view values = rows_of(found.values.whole, {0, rank});
    return scaled_columns(columns_of(found.right.whole, {0, rank}),
                          1 / scale * (number_term(values.type, 1) / values));
  }
  view left() const { return columns_of(found.left.whole, {0, rank}); }

  double scale;
  decomposition found;
  index rank;
};

} // namespace

std::size_t numerical_rank(element_type type, node& a, std::optional<double> tolerance) {
  spectral_call call;
  return static_cast<std::size_t>(revealed_rank("rank", call.run(),
                                                finite_operand("rank", call.run(), type, a),
                                                wanted::values, tolerance)
                                      .rank);
}

handle pseudoinverse(element_type type, node& a, std::optional<double> tolerance) {
  spectral_call call;
  const revealed_rank parts("pinv", call.run(), finite_operand("pinv", call.run(), type, a),
                            wanted::vectors, tolerance);
  return computed(call.run(), prod(parts.weighted_right(), herm(parts.left())), layout::row_major);
}

// Rows of zeros make a wide matrix square, so that the thin decomposition has all of its right
// vectors.
handle null_space_basis(element_type type, node& a, std::optional<double> tolerance) {
  spectral_call call;
  scaled_matrix given = finite_operand("null_space", call.run(), type, a);
  const extent size = given.entries.whole.size;
  if (size.rows < size.columns) {
    const handle square = allocate(type, {size.columns, size.columns}, false);
    set_part(call.run(), square, rows_of(square.whole, {0, size.rows}), given.entries.whole);
    given.entries = square;
  }
  const revealed_rank parts("null_space", call.run(), given, wanted::vectors, tolerance);
  return computed(call.run(), columns_of(parts.found.right.whole, {parts.rank, size.columns}),
                  layout::row_major);
}

std::optional<handle> solve_deficient(const view& a, const node& b) {
  spectral_call call;
  const revealed_rank parts("least_squares", call.run(),
                            finite_operand("least_squares", call.run(), a.type, term(a).root()),
                            wanted::vectors, {});
  if (parts.rank == std::min(a.size.rows, a.size.columns))
    return {};
  const handle sides = copy_as(call.run(), a.type, term(b).root());
  const handle coefficients = computed(call.run(), prod(herm(parts.left()), sides.whole));
  return computed(call.run(), prod(parts.weighted_right(), coefficients.whole), layout::row_major);
}

} // namespace tilia::detail
