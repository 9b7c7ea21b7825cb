#include "solvers/preconditioners/diagonal.hpp"

#include "ops/sparse/task_kernels.hpp"
#include "solvers/dense/widened.hpp"

#include <tilia/error.hpp>

#include <fmt/core.h>

#include <algorithm>

namespace tilia::detail {

diagonal_entries diagonal_of(formula_queue& queue, const sparse_data& a) {
  const index rows = a.pattern->size.rows;
  diagonal_entries made{new_column(a.type, rows), new_column(real_type(a.type), rows)};
  task_kernels(queue.flushed(), {"solvers/preconditioners/diagonal.cl"}, a.type)
      .launch("find_diagonal", rows, a, overwritten{made.values.memory},
              overwritten{made.row_magnitudes.memory});
  return made;
}

void check_diagonal(const char* function, formula_queue& queue, const diagonal_entries& diagonal) {
  const view& sums = diagonal.row_magnitudes.whole;
  const term faults = where(is_nonzero(diagonal.values.whole), sums - sums, sums);
  if (queue.value_of(largest(faults)) == 0)
    return;
  const wide_numbers all = widened(queue.flushed().options(), term(faults).root());
  const auto fault = std::ranges::find_if(all, [](std::complex<double> z) { return z != 0.; });
  const auto row = static_cast<std::size_t>(fault - all.begin());
  throw singular_error(std::isfinite(fault->real())
                           ? fmt::format("{}: row {} has a zero on the diagonal. Reorder the rows, "
                                         "or use gmres or minres with no preconditioner",
                                         function, row)
                           : fmt::format("{}: row {} has an Inf or a NaN", function, row),
                       row);
}

term inverse_above(const diagonal_entries& diagonal, term floor) {
  const view& values = diagonal.values.whole;
  return where(std::move(floor) < element_abs(values), number_term(values.type, 1) / values,
               number_term(values.type, 0));
}

// The power method approaches it from below, and Gershgorin's discs bound it from above.
double spectral_radius(formula_queue& queue, const sparse_data& a, const diagonal_entries& diagonal,
                       const view& inverse) {
  constexpr int steps = 8;
  constexpr double margin = 1.15;
  const double bound =
      queue.value_of(largest(diagonal.row_magnitudes.whole * element_abs(inverse)));
  if (bound <= 1)
    return 1;
  const index rows = inverse.size.rows;
  handle v = queue.computed(noise(a.type, rows) * element_sqrt(element_abs(inverse)));
  handle last = new_column(a.type, rows);
  for (int step = 0; step < steps; ++step) {
    std::swap(v, last);
    queue.set(v.whole, 1 / bound * (inverse * prod(a, last.whole)));
  }
  // In this norm D⁻¹A is symmetric if A is.
  const auto length = [&](const handle& x) {
    return queue.value_of(norm_2(x.whole * element_sqrt(element_abs(diagonal.values.whole))));
  };
  const double estimate = margin * bound * length(v) / length(last);
  return estimate < bound ? std::max(estimate, 1.) : bound;
}

} // namespace tilia::detail
