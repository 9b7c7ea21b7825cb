// A system of doubles is factored in float, which tensor cores do several times faster, and its
// solution is refined from residuals in double. It is kept only if it is as good as a factorization
// in double would give, entry by entry, and if the probes come out right.
#pragma once

#include "ir/term.hpp"
#include "ops/gemm/methods.hpp"
#include "runtime/context.hpp"
#include "solvers/dense/evaluated.hpp"
#include "solvers/dense/probes.hpp"

#include <tilia/broadcast.hpp>
#include <tilia/lu.hpp>
#include <tilia/prod.hpp>
#include <tilia/row_reductions.hpp>

#include <limits>
#include <optional>
#include <utility>

namespace tilia::detail {

/// Whether the products of a factorization outweigh its panels, and a few solves.
inline bool suits_refinement(const run_options& options, index rows, index sides) {
  return rows >= 10000 && sides <= rows / 64 &&
         has_tensor_cores(options.usual_device().profile(), product_method::tensor);
}

/// The solution, followed by `probe_count` further columns. Nothing if it does not converge.
inline std::optional<matrix<double>> solve_by_refinement(const matrix_operand<double>& a,
                                                         const node& b) {
  constexpr double roundoff = std::numeric_limits<double>::epsilon() / 2;
  constexpr double least = std::numeric_limits<double>::min();
  const auto given = static_cast<std::size_t>(b.values.size.columns);
  const range of_probes(given, given + probe_count);
  const matrix<double> probes = random_probes<double>(a.size1());
  matrix<double> sides(a.size1(), given + probe_count);
  assign(sides.owner(), project(sides, range::all(), range(0, given)).resolve(), term(b).root());
  project(sides, range::all(), of_probes) = prod(a, probes);

  matrix<float> factors = a;
  const permutation rows = factor_lu(target_of(factors));
  const auto correction = [&](const matrix<double>& residual) -> matrix<double> {
    const vector<double> sizes = element_max(column_max(element_abs(residual)), least);
    matrix<float> step = element_div(residual, each_row(sizes));
    solve_by_lu(factors, rows, target_of(step));
    return element_prod(step, each_row(sizes));
  };

  matrix<double> x = correction(sides);
  for (double last_error = 1;;) {
    const matrix<double> residual = sides - prod(a, x);
    // The backward error of Oettli and Prager, which no scaling of rows or columns changes.
    const double error = max(element_div(element_abs(residual),
                                         element_max(prod(element_abs(a), element_abs(x)), least)));
    if (error <= 4 * roundoff)
      break;
    if (!(error < std::exchange(last_error, error) / 2))
      return {};
    x += correction(residual);
  }
  if (!(max(element_abs(project(x, range::all(), of_probes) - probes)) < 1e-4))
    return {};
  return x;
}

} // namespace tilia::detail
