// Cholesky's method reads one triangle. If the other says something else, it would factor another
// matrix than the user's.
#include "solvers/dense/evaluated.hpp"

#include <tilia/detail/checked_solve.hpp>
#include <tilia/error.hpp>
#include <tilia/prod.hpp>
#include <tilia/reductions.hpp>
#include <tilia/triangular.hpp>

#include <cmath>
#include <limits>

namespace tilia::detail {
namespace {

/// True if both triangles agree, and false if only the lower one counts. The tolerance is half of
/// the digits, since a product or an inverse is symmetric only to its own error.
template <class T> bool has_both_triangles(const matrix_operand<T>& a) {
  check_system("cholesky", a.shape());
  if (a.size1() == 0)
    return true;
  const real_t<T> tolerance = std::sqrt(std::numeric_limits<real_t<T>>::epsilon());
  const vector<real_t<T>> allowed = element_sqrt(tolerance * element_abs(diag(a)));
  if (max(element_abs(a - herm(a)) - outer_prod(allowed, allowed)) <= 0)
    return true;
  // The factorization names the place of an Inf or a NaN in its own triangle.
  if (max(element_abs(masked(a, true, 1))) == 0 ||
      !std::isfinite(max(element_abs(masked(a, false, 0))).value()))
    return false;
  throw error("cholesky: the matrix is not symmetric or Hermitian. To use one of its triangles, "
              "pass symmetric(A, tag) or hermitian(A, tag), or give inplace_cholesky the tag");
}

} // namespace

template <class T> void check_hermitian(node& a) { has_both_triangles(evaluated<T>(a)); }

template <class T> scalar<real_t<T>> take_lower_triangle(node& a, matrix<T, column_major>& lower) {
  const matrix_operand<T> entries = evaluated<T>(a);
  const bool is_full = has_both_triangles(entries);
  lower = triangular(entries, lower_tag());
  if (is_full)
    return norm_1(entries);
  return largest_of(row_sum(element_abs(lower)) + column_sum(element_abs(lower)) -
                    element_abs(diag(lower)));
}

template void check_hermitian<float>(node&);
template void check_hermitian<double>(node&);
template void check_hermitian<std::complex<float>>(node&);
template void check_hermitian<std::complex<double>>(node&);
template scalar<float> take_lower_triangle(node&, matrix<float, column_major>&);
template scalar<double> take_lower_triangle(node&, matrix<double, column_major>&);
template scalar<float> take_lower_triangle(node&, matrix<std::complex<float>, column_major>&);
template scalar<double> take_lower_triangle(node&, matrix<std::complex<double>, column_major>&);

} // namespace tilia::detail
