// A square matrix is U·H by its polar decomposition, and the eigenpairs of H give the rest. A tall
// one is first reduced to its R.
#include "solvers/spectral/svd.hpp"

#include "solvers/spectral/eigh.hpp"
#include "solvers/spectral/on_host.hpp"
#include "solvers/spectral/polar.hpp"

#include <cmath>

namespace tilia::detail {
namespace {

view reversed_columns(const view& a) {
  return sliced(a, {a.size, {0, a.size.columns - 1}, {1, 0}, {0, -1}});
}

/// The columns of U for the values that are lost in rounding may be short. QR completes them, and
/// leaves the others as they are.
handle completed(execution& run, handle u) {
  const element_type real = real_type(u.whole.type);
  const double allowed = 2 * epsilon_of(real) * std::sqrt(static_cast<double>(u.whole.size.rows));
  if (largest_entry(run, column_norms(u.whole) - number_term(real, 1)) <= allowed)
    return u;
  const auto [q, r] = householder_qr(run, u.whole);
  const view pivots = diagonal_of(r.whole);
  const handle phases =
      computed(run, where(number_term(real, 0.5) < element_abs(pivots),
                          pivots / element_abs(pivots), number_term(pivots.type, 1)));
  return computed(run, scaled_columns(q.whole, phases.whole), layout::row_major);
}

decomposition of_square(execution& run, const view& a, wanted parts, const milestones& watched,
                        bool is_mixed = false) {
  const index order = a.size.rows;
  // Tests take the device's way from the least size that it can.
  if (order <= (run.options().settings.host_limit != 0 ? 64 : 8))
    return svd_on_host(a, parts);
  const double norm = number_of(run, frobenius_norm(a));
  const handle unitary = polar_factor(run, a, norm != 0 ? norm : 1, watched.between(0, 0.7));
  handle h = computed(run, prod(herm(unitary.whole), a));

  // The iteration's QR does not pivot, and can lose digits where the leading columns are dependent.
  // Mixed columns are not.
  const double allowed =
      epsilon_of(a.type) * norm * (16 + 2 * std::sqrt(static_cast<double>(order)));
  if (!is_mixed && number_of(run, frobenius_norm(h.whole - herm(h.whole))) > allowed) {
    const handle mixing =
        householder_qr(run, sliced(noise(a.type, order * order), {a.size, {}, {1, 0}, {order, 0}}))
            .q;
    decomposition found =
        of_square(run, computed(run, prod(a, mixing.whole)).whole, parts, watched, true);
    if (parts == wanted::vectors)
      found.right = computed(run, prod(mixing.whole, found.right.whole), layout::row_major);
    return found;
  }
  h = computed(run, 0.5 * (h.whole + herm(h.whole)));
  decomposition found = decompose_hermitian(run, {std::move(h), 1}, parts, watched.between(0.7, 1));
  const view descending = transposed(reversed_columns(transposed(found.values.whole)));
  const term zero = number_term(descending.type, 0);
  found.values = computed(run, where(zero < descending, descending, zero));
  if (parts == wanted::values)
    return found;
  found.right = computed(run, reversed_columns(found.left.whole), layout::row_major);
  found.left =
      completed(run, computed(run, prod(unitary.whole, found.right.whole), layout::row_major));
  return found;
}

decomposition of_tall(execution& run, const view& a, wanted parts, const milestones& watched) {
  if (a.size.rows == a.size.columns)
    return of_square(run, a, parts, watched);
  if (run.options().settings.host_limit != 0 && a.size.columns <= 64 &&
      count_of(a) * a.size.columns <= 1 << 21)
    return svd_on_host(a, parts);
  std::optional<thin_qr> factors = cholesky_qr(run, a);
  if (!factors)
    factors = householder_qr(run, a, watched.between(0, 0.2));
  decomposition found = of_square(run, factors->r.whole, parts, watched.between(0.2, 1));
  if (parts == wanted::vectors)
    found.left = computed(run, prod(factors->q.whole, found.left.whole), layout::row_major);
  return found;
}

} // namespace

decomposition decompose_general(execution& run, const scaled_matrix& a, wanted parts,
                                const milestones& watched) {
  const view& entries = a.entries.whole;
  const auto [rows, columns] = entries.size;
  if (rows == 0 || columns == 0)
    return {allocate(real_type(entries.type), {0, 1}), allocate(entries.type, {rows, 0}),
            allocate(entries.type, {columns, 0})};
  decomposition found =
      of_tall(run, rows >= columns ? entries : computed(run, herm(entries)).whole, parts, watched);
  if (rows < columns && parts == wanted::vectors)
    std::swap(found.left, found.right);
  if (a.scale != 1)
    found.values = computed(run, a.scale * found.values.whole);
  return found;
}

decomposition singular_triplets_of(element_type type, node& a, wanted parts) {
  spectral_call call;
  if (const auto tiny = tiny_operand(call.run(), type, a))
    return decompose_general(call.run(), *tiny, parts, {});
  const auto side = static_cast<double>(std::min(a.values.size.rows, a.values.size.columns));
  const milestones watched =
      call.watched(side * (15 * side * side + 3 * static_cast<double>(count_of(a.values.size))));
  decomposition found =
      decompose_general(call.run(), finite_operand("svd", call.run(), type, a), parts, watched);
  watched.complete();
  return found;
}

} // namespace tilia::detail
