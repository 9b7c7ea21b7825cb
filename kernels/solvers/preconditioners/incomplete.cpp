// Incomplete factors with no fill, which the host computes. For a Hermitian matrix U is D·Lᴴ, so
// one elimination serves both.
#include "ops/sparse/compressed_rows.hpp"
#include "solvers/dense/host/columns.hpp"
#include "solvers/preconditioners/triangular.hpp"

#include <fmt/core.h>

#include <cmath>
#include <expected>

namespace tilia::detail {
namespace {

/// L and U on the pattern of A, or the first row that has no usable pivot.
using factors_or_row = std::expected<sparse_pointer, index>;

/// Each diagonal entry is first made larger by `shift` times itself.
template <class T>
factors_or_row eliminate(const sparse_data& a, double shift, bool needs_positive) {
  const compressed_rows rows = a.pattern->on_host();
  sparse_pointer factors = unfilled(a.pattern, a.type);
  T* const values =
      std::copy_n(values_of<T>(a), a.count(), values_to_fill<T>(*factors)) - a.count();
  std::vector<index> pivot_list(static_cast<std::size_t>(rows.size.rows));
  std::vector<index> place_list(pivot_list.size(), -1);
  index* const pivots = pivot_list.data();
  index* const places = place_list.data(); // of each column in the latest row that has it
  for (index i = 0; i < rows.size.rows; ++i) {
    for (const index place : places_in(rows, i))
      places[rows.columns[place]] = place;
    pivots[i] = places[i];
    if (pivots[i] < rows.row_starts[i])
      return std::unexpected(i);
    T& pivot = values[pivots[i]];
    const real_t<T> least = std::numeric_limits<real_t<T>>::epsilon() * std::abs(pivot);
    pivot *= static_cast<real_t<T>>(1 + shift);
    for (index place = rows.row_starts[i]; place < pivots[i]; ++place) {
      const index k = rows.columns[place];
      const T multiple = values[place] /= values[pivots[k]];
      for (index above = pivots[k] + 1; above < rows.row_starts[k + 1]; ++above)
        if (const index own = places[rows.columns[above]]; own >= rows.row_starts[i])
          values[own] -= times(multiple, values[above]);
    }
    const auto is_finite = [&](index place) { return std::isfinite(std::abs(values[place])); };
    if (!((needs_positive ? std::real(pivot) : std::abs(pivot)) > least) ||
        !std::ranges::all_of(places_in(rows, i), is_finite))
      return std::unexpected(i);
  }
  return factors;
}

factors_or_row incomplete_factors(const sparse_data& a, double shift, bool needs_positive) {
  factors_or_row found;
  with_solver_type(a.type,
                   [&]<class T>(T /*zero*/) { found = eliminate<T>(a, shift, needs_positive); });
  return found;
}

operator_pointer solving_with(const char* name, const sparse_data& factors) {
  return substitution_operator(name, factors, {{false, true}, {true, false}});
}

} // namespace

operator_pointer make_ilu(const sparse_data& a) {
  check_system("ilu", a.pattern->size);
  const factors_or_row found = incomplete_factors(a, 0, false);
  if (!found)
    throw singular_error(fmt::format("ilu: the pivot of row {} is zero, or the row is not finite. "
                                     "Reorder the rows so that the diagonal is large, or use lu",
                                     found.error()),
                         static_cast<std::size_t>(found.error()));
  return solving_with("ilu", **found);
}

// A positive definite matrix may have no such factors. With a large enough diagonal it has, as
// Manteuffel showed.
operator_pointer make_ichol(const sparse_data& a) {
  check_system("ichol", a.pattern->size);
  const sparse_pointer whole = mirrored_lower_triangle(a);
  factors_or_row found;
  for (const double shift : {0., 1e-3, 1e-2, 0.03, 0.1, 0.3, 1., 3., 10., 100., 1e4})
    if (found = incomplete_factors(*whole, shift, true); found)
      return solving_with("ichol", **found);
  throw singular_error(
      fmt::format("ichol: the matrix is not positive definite, as row {} shows", found.error()),
      static_cast<std::size_t>(found.error()));
}

} // namespace tilia::detail
