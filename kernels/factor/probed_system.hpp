// Measures the error of a factorization, by solving for columns whose solutions are known.
//
// A bound from the condition number would refuse most random float matrices from n = 10,000, whose
// solutions have two or three digits. So the error is measured. Let G take x to the error of the
// solution for A·x. If A is singular, G keeps a null vector at its length, and if the factors give
// digits, G shrinks every vector that it is applied to again and again. No scaling of rows or
// columns changes that. The first application rides along with the user's solve, and seldom is
// another needed in double.
#pragma once

#include "factor/evaluated.hpp"
#include "formula/node_pool.hpp"

#include <tilia/lowering/checked_solve.hpp>
#include <tilia/prod.hpp>
#include <tilia/qr.hpp>

#include <cmath>
#include <optional>
#include <random>
#include <vector>

namespace tilia::detail {

template <class T> class probed_system {
public:
  /// Throws `singular_error` if a pivot is zero.
  probed_system(const char* function, factorization method, matrix_operand<T> a)
      : a_(std::move(a)), is_wide_(a_.size1() < a_.size2()) {
    const vector<real_t<T>> sizes = is_wide_ ? vector<real_t<T>>(row_sum(element_abs(a_)))
                                             : vector<real_t<T>>(column_sum(element_abs(a_)));
    if (method == factorization::lu) {
      lu_ = a_;
      exchanges_ = factor_lu(target_of(lu_));
    } else if (is_wide_) {
      qr_.emplace(herm(a_));
    } else {
      qr_.emplace(a_);
    }
    check_diagonal(function, lowered(factors()).root());
    for (std::size_t j = 0; j < sizes.size(); ++j)
      weights_.push_back(is_wide_ ? 1 / sizes(j) : sizes(j));
  }

  /// The solution for `b`, followed by those for the probes.
  matrix<T> solve_with_probes(const node& b) const {
    const auto count = static_cast<std::size_t>(b.values.size.columns);
    matrix<T> sides(a_.size1(), count + probe_count);
    node_pool nodes; // planning changes the nodes, and b may be needed again
    assign(sides.owner(), columns(sides, 0, count).resolve(), nodes.copy(b));
    if (is_wide_)
      columns(sides, count, probe_count) = probes();
    else
      columns(sides, count, probe_count) = prod(a_, probes());
    return solve(std::move(sides));
  }

  /// Whether what that gave has a correct digit.
  bool has_digits(const matrix<T>& solved) const {
    const std::size_t count = solved.size2() - probe_count;
    matrix<T> error = columns(solved, count, probe_count);
    if (is_wide_)
      error = prod(a_, error);
    error -= probes();
    double length = length_of(error);
    // If the probes have no digits, other solutions still may, as with a triangle whose inverse
    // grows fast, or a scale that the weights have missed. But that takes more proof.
    const bool is_suspect = !(length <= std::sqrt(probe_count * weights_.size()) / 2);
    const double most = is_suspect ? 1. / 32 : 1. / 2;
    while (!(length < negligible)) {
      error = round_trip(error) - error;
      const double before = std::exchange(length, length_of(error));
      if (!(length < most * before))
        return false;
    }
    if (is_wide_ || !is_suspect)
      return true;
    // Without the factor, the trip might only undo and redo the same roundings.
    const matrix<T> own = 0.7F * columns(solved, 0, count);
    return !(length_of(round_trip(own) - own) > most * length_of(own));
  }

  /// An estimate of ‖A‖·‖A⁻¹‖, for a matrix whose rows and columns have been scaled.
  double condition() const {
    const matrix<T> sides = random_entries(a_.size1());
    return double{norm_1(a_).value()} * norm_frobenius(solve(sides)).value() /
           std::sqrt(probe_count);
  }

  std::size_t smallest_pivot() const { return index_norm_inf(element_div(1, diag(factors()))); }

private:
  static constexpr std::size_t probe_count = 4;
  /// The probes' error along a null vector is as long as four normal draws, or longer. That is
  /// below this once in a million.
  static constexpr double negligible = 0.05;

  template <class M> static auto columns(M& m, std::size_t first, std::size_t count) {
    return subrange(m, 0, m.size1(), first, first + count);
  }

  /// Of variance 1, and the same on every run.
  static matrix<T> random_entries(std::size_t rows) {
    std::minstd_rand random(20270102); // NOLINT(cert-msc32-c,cert-msc51-cpp)
    std::uniform_real_distribution<real_t<T>> draw(-1.732F, 1.732F);
    matrix<T> entries(rows, probe_count);
    for (std::size_t i = 0; i < rows; ++i)
      for (std::size_t j = 0; j < probe_count; ++j)
        entries(i, j) = draw(random);
    return entries;
  }

  /// Solutions, or for a wide matrix right-hand sides, in which every entry matters alike.
  matrix<T> probes() const {
    matrix<T> entries = random_entries(weights_.size());
    for (std::size_t i = 0; i < weights_.size(); ++i)
      for (std::size_t j = 0; j < probe_count; ++j)
        entries(i, j) /= weights_[i];
    return entries;
  }

  /// The Frobenius norm, in that scale.
  double length_of(const matrix<T>& x) const {
    double sum = 0;
    for (std::size_t i = 0; i < x.size1(); ++i)
      for (std::size_t j = 0; j < x.size2(); ++j)
        sum += std::norm(std::complex<double>(x(i, j) * weights_[i]));
    return std::sqrt(sum);
  }

  matrix_operand<T> factors() const { return qr_ ? qr_->packed().capture() : lu_.capture(); }

  matrix<T> solve(matrix<T> b) const {
    if (qr_)
      return is_wide_ ? qr_->solve_adjoint(b) : qr_->solve(b);
    solve_by_lu(lu_, exchanges_, target_of(b));
    return b;
  }

  /// It would give x again, were there no rounding.
  matrix<T> round_trip(const matrix<T>& x) const {
    return is_wide_ ? matrix<T>(prod(a_, solve(x))) : solve(prod(a_, x));
  }

  matrix_operand<T> a_;
  bool is_wide_;
  matrix<T> lu_;
  pivots exchanges_;
  std::optional<qr_factors<T>> qr_;
  std::vector<real_t<T>> weights_;
};

} // namespace tilia::detail
