// A system is solved as it is given. If that leaves no digit, it is balanced and solved again by
// QR. Pivots that are chosen among rows of very different sizes may be poor ones, and LU's entries
// may grow.
#include "solvers/dense/normal_equations.hpp"
#include "solvers/dense/probed_system.hpp"
#include "solvers/dense/refinement.hpp"
#include "solvers/spectral/svd.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <limits>
#include <numeric>

namespace tilia::detail {
namespace {

/// The largest real or imaginary part in each row. Unlike a sum or a magnitude, it cannot overflow.
template <class T> vector<real_t<T>> row_sizes(const matrix_operand<T>& a, bool of_columns) {
  const auto largest = [](const auto& m) {
    return vector<real_t<T>>(of_each_row<op::largest, real_t<T>>(
        element_max(element_abs(real(m)), element_abs(imag(m)))));
  };
  return of_columns ? largest(trans(a)) : largest(a);
}

/// Powers of two that bring such sizes near 1, and so round nothing.
template <class Real> vector<Real> scales_for(vector<Real> sizes) {
  constexpr int most = std::numeric_limits<Real>::max_exponent - 2;
  for (std::size_t i = 0; i < sizes.size(); ++i)
    sizes(i) = std::ldexp(Real(1), -std::clamp(std::ilogb(Real(sizes(i))), -most, most));
  return sizes;
}

template <class M, class Real> void scale_rows(M&& a, const vector<Real>& scales) {
  a = element_prod(outer_prod(scales, scalar_vector<Real>(a.size2())), a);
}

/// The exchanges that put the largest first.
template <class Real> pivots sorting(const vector<Real>& sizes) {
  pivots order(sizes.size());
  std::ranges::iota(order, 0);
  pivots occupant = order;
  pivots place = order;
  std::stable_sort(order.begin(), order.end(),
                   [&](std::size_t i, std::size_t j) { return sizes(i) > sizes(j); });
  for (std::size_t step = 0; step < order.size(); ++step) {
    order[step] = place[order[step]];
    occupant[order[step]] = occupant[step];
    place[occupant[step]] = order[step];
  }
  return order;
}

/// A system with rows and columns of like sizes. Scaling the longer side would change which
/// solution is least, so that side is sorted instead, which serves Householder's method nearly as
/// well.
template <class T> class balanced_system {
public:
  balanced_system(const matrix_operand<T>& a, const node& b)
      : a_(a), b_(a.size1(), static_cast<std::size_t>(b.values.size.columns)) {
    assign(b_.owner(), b_.resolve(), term(b).root());
    const bool is_tall = a_.size1() > a_.size2();
    const bool is_wide = a_.size1() < a_.size2();
    if (!is_tall) {
      const auto scales = scales_for(row_sizes<T>(matrix_entries(), false));
      scale_rows(a_, scales);
      scale_rows(b_, scales);
    }
    const auto column_sizes = row_sizes<T>(matrix_entries(), true);
    if (is_wide) {
      column_order_ = sorting(column_sizes);
      exchange_rows(column_order_, transposed(target_of(a_)), false);
    } else {
      column_scales_ = scales_for(column_sizes);
      scale_rows(trans(a_), column_scales_);
    }
    if (is_tall) {
      const pivots order = sorting(row_sizes<T>(matrix_entries(), false));
      exchange_rows(order, target_of(a_), false);
      exchange_rows(order, target_of(b_), false);
    }
  }

  matrix<T> solve(const char* function) const {
    const probed_system<T> system(factorization::qr, matrix_entries());
    if (system.has_zero_pivot())
      refuse(function, system);
    matrix<T> x = system.solve_with_probes(lowered(b_).root());
    if (!system.has_digits(x, lowered(b_).root(), attempt::last))
      refuse(function, system);
    if (column_order_.empty())
      scale_rows(x, column_scales_);
    else
      exchange_rows(column_order_, target_of(x), true);
    return x;
  }

private:
  [[noreturn]] void refuse(const char* function, const probed_system<T>& system) const {
    const bool is_square = a_.size1() == a_.size2();
    const char* const raw = is_square                 ? "lu(A).solve(b)"
                            : a_.size1() > a_.size2() ? "qr(A).solve(b)"
                                                      : "qr(herm(A)).solve_adjoint(b)";
    throw singular_error(
        fmt::format(
            "{}: the matrix is too near {} for the answer to have a correct digit. With its "
            "rows and columns scaled, its condition number is about {:.0e}, and pivot {} is "
            "the smallest. Unless a pivot is zero, {} gives that answer all the same",
            function, is_square ? "a singular one" : "one of lower rank", system.condition(),
            system.smallest_pivot(), raw),
        system.smallest_pivot());
  }

  matrix_operand<T> matrix_entries() const { return a_.capture(); }

  matrix<T> a_;
  matrix<T> b_;
  vector<real_t<T>> column_scales_;
  pivots column_order_;
};

} // namespace

template <class T>
matrix<T> solve_checked(const char* function, factorization method, node& a, const node& b) {
  const matrix_operand<T> entries = evaluated<T>(a);
  if (method == factorization::qr && suits_normal_equations(entries.shape()))
    if (std::optional<matrix<T>> x = solve_normal_equations(entries, b))
      return *std::move(x);
  if constexpr (std::is_same_v<T, double>)
    if (method == factorization::lu &&
        suits_refinement(thread_options(), a.values.size.rows, b.values.size.columns))
      if (std::optional<matrix<T>> x = solve_by_refinement(entries, b))
        return *std::move(x);
  const auto is_finite = [&] { return std::isfinite(max(row_sizes<T>(entries, false)).value()); };
  if (const probed_system<T> system(method, entries); !system.has_zero_pivot()) {
    matrix<T> x = system.solve_with_probes(b);
    if (system.has_digits(x, b, attempt::first) || !is_finite()) // Inf and NaN go through
      return x;
  }
  try {
    return balanced_system<T>(entries, b).solve(function);
  } catch (const singular_error&) {
    if (method == factorization::qr)
      if (std::optional<handle> shortest = solve_deficient(entries.resolve(), b))
        return matrix<T>::adopting(*std::move(shortest));
    throw;
  }
}

template matrix<float> solve_checked(const char*, factorization, node&, const node&);
template matrix<double> solve_checked(const char*, factorization, node&, const node&);
template matrix<std::complex<float>> solve_checked(const char*, factorization, node&, const node&);
template matrix<std::complex<double>> solve_checked(const char*, factorization, node&, const node&);

} // namespace tilia::detail
