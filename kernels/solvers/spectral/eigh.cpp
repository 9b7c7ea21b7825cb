#include "solvers/spectral/eigh.hpp"

#include "solvers/dense/factorizations.hpp"
#include "solvers/dense/widened.hpp"
#include "solvers/spectral/band.hpp"
#include "solvers/spectral/on_host.hpp"
#include "solvers/spectral/tridiagonal.hpp"

#include <tilia/scaling.hpp>

#include <fmt/core.h>

#include <cmath>

namespace tilia::detail {
namespace {

/// A Hermitian tridiagonal matrix as `scale`·P·T·Pᴴ, where the diagonal P has these phases.
struct real_form {
  tridiagonal t;
  wide_numbers phases{1};
  double scale = 0;
};

real_form real_form_of(const execution& run, const view& diagonal, const view& below) {
  real_form made{{real_entries(run, diagonal), {}}};
  for (const std::complex<double> entry : widened(run.options(), term(below).root())) {
    made.t.beside.push_back(std::abs(entry));
    made.phases.push_back(made.phases.back() * (entry.imag() != 0  ? std::polar(1., std::arg(entry))
                                                : entry.real() < 0 ? -1.
                                                                   : 1.));
    made.phases.back() /= std::abs(made.phases.back());
  }
  for (const std::vector<double>* part : {&made.t.diagonal, &made.t.beside})
    for (const double entry : *part)
      made.scale = std::max(made.scale, std::abs(entry));
  for (std::vector<double>* part : {&made.t.diagonal, &made.t.beside})
    for (double& entry : *part)
      entry = entry != 0 ? entry / made.scale : 0;
  return made;
}

/// The eigenpairs of `scale` times a Hermitian tridiagonal matrix.
decomposition decompose_tridiagonal(execution& run, const view& diagonal, const view& below,
                                    double scale, wanted parts, const milestones& watched) {
  const element_type real = real_type(below.type);
  real_form form = real_form_of(run, diagonal, below);
  const auto unscaled = [&](std::vector<double> values) {
    for (double& value : values)
      value = value * form.scale * scale;
    return stored_column(real, values);
  };
  if (parts == wanted::values)
    return {unscaled(tridiagonal_values(run, std::move(form.t), real))};
  auto [values, vectors] = tridiagonal_vectors(run, std::move(form.t), real, watched);
  const extent size{diagonal.size.rows, diagonal.size.rows};
  return {unscaled(std::move(values)),
          computed(run,
                   each_column(stored_column(below.type, form.phases).whole, size) *
                       sliced(vectors.whole, {size, {}}),
                   layout::row_major)};
}

decomposition in_two_stages(execution& run, const scaled_matrix& given, wanted parts,
                            const milestones& watched) {
  const view& a = given.entries.whole;
  const index order = a.size.rows;
  reduce_to_band(run, a, watched.between(0, parts == wanted::vectors ? 0.3 : 0.7));
  const bulge_chase chased(run, a, parts);
  decomposition found = decompose_tridiagonal(run, chased.diagonal(0), chased.diagonal(1),
                                              given.scale, parts, watched.between(0.4, 0.55));
  if (parts == wanted::values)
    return found;
  const handle& vectors = found.left;
  chased.transform_back(vectors.whole, watched.between(0.55, 0.9));
  const interval below{band_width(a.type), order};
  reflect_on_device(run, part(a, below, {0, below.size()}), rows_of(vectors.whole, below), false,
                    watched.between(0.9, 1));
  return found;
}

decomposition empty_decomposition(element_type values, element_type vectors) {
  return {allocate(values, {0, 1}), allocate(vectors, extent{})};
}

} // namespace

decomposition decompose_hermitian(execution& run, const scaled_matrix& a, wanted parts,
                                  const milestones& watched) {
  const view& entries = a.entries.whole;
  if (entries.size.rows == 0)
    return empty_decomposition(real_type(entries.type), entries.type);
  // Tests take the device's way from the least size that it can.
  const index most_on_host =
      run.options().settings.host_limit != 0 ? 128 : band_width(entries.type);
  if (entries.size.rows > most_on_host)
    return in_two_stages(run, a, parts, watched);
  decomposition found = eigh_on_host(entries, parts);
  if (a.scale != 1)
    found.values = computed(run, a.scale * found.values.whole);
  return found;
}

decomposition hermitian_eigenpairs(element_type type, node& a, wanted parts) {
  spectral_call call;
  if (const auto tiny = tiny_operand(call.run(), type, a, true))
    return decompose_hermitian(call.run(), *tiny, parts, {});
  const milestones watched = call.watched(3 * std::pow(a.values.size.rows, 3));
  decomposition found = decompose_hermitian(
      call.run(), hermitian_operand("eigh", call.run(), type, a), parts, watched);
  watched.complete();
  return found;
}

decomposition tridiagonal_eigenpairs(element_type type, node& diagonal, node& beside,
                                     wanted parts) {
  const index order = diagonal.values.size.rows;
  if (beside.values.size.rows != std::max<index>(order - 1, 0))
    throw shape_error(fmt::format("eigh_tridiagonal: the diagonal has {} entries, and there are {} "
                                  "beside it; that must be one fewer",
                                  order, beside.values.size.rows));
  if (order == 0)
    return empty_decomposition(type, type);
  spectral_call call;
  const milestones watched = call.watched(std::pow(order, parts == wanted::vectors ? 3 : 2));
  const handle middle = copy_as(call.run(), type, diagonal);
  const handle below = copy_as(call.run(), type, beside);
  if (!std::isfinite(largest_entry(call.run(), middle.whole)) ||
      !std::isfinite(largest_entry(call.run(), below.whole)))
    throw error("eigh_tridiagonal: the matrix has an Inf or a NaN");
  decomposition found =
      decompose_tridiagonal(call.run(), middle.whole, below.whole, 1, parts, watched);
  watched.complete();
  return found;
}

// With M = L·Lᴴ, the values are those of L⁻¹·K·L⁻ᴴ, and L⁻ᴴ gives the vectors.
decomposition definite_eigenpairs(element_type type, node& k, node& m, wanted parts) {
  if (k.values.size != m.values.size)
    throw shape_error(fmt::format("eigh: K is {}x{} and M is {}x{}; they must have one size",
                                  k.values.size.rows, k.values.size.columns, m.values.size.rows,
                                  m.values.size.columns));
  spectral_call call;
  execution& run = call.run();
  const milestones watched = call.watched(4 * std::pow(k.values.size.rows, 3));
  const scoped_progress unwatched(nullptr);
  const auto [stiffness, stiffness_scale] = hermitian_operand("eigh", run, type, k);
  const auto [root, mass_scale] = hermitian_operand("eigh", run, type, m);
  try {
    factor_cholesky({&root, root.whole}, old_values::discard);
  } catch (const singular_error& failure) {
    throw singular_error(
        fmt::format("eigh: M is not positive definite, as its pivot {} shows", failure.pivot()),
        failure.pivot());
  }
  solve_triangular(term(root.whole).root(), {false, false}, {&stiffness, stiffness.whole});
  solve_triangular(conj(root.whole).root(), {false, false},
                   {&stiffness, transposed(stiffness.whole)});
  scaled_matrix standard =
      finite_operand("eigh", run, type, (0.5 * (stiffness.whole + herm(stiffness.whole))).root());
  standard.scale *= stiffness_scale / mass_scale;
  decomposition found = decompose_hermitian(run, standard, parts, watched);
  if (parts == wanted::vectors) {
    solve_triangular(herm(root.whole).root(), {true, false}, {&found.left, found.left.whole});
    set_part(run, found.left, found.left.whole, 1 / std::sqrt(mass_scale) * found.left.whole);
  }
  watched.complete();
  return found;
}

} // namespace tilia::detail
