#pragma once

#include "solvers/iterative/formula_queue.hpp"

#include <tilia/detail/linear_operator.hpp>

#include <functional>
#include <string>

namespace tilia::detail {

/// Gives the product with a column as a term, after queueing whatever that needs. The term may read
/// the column, and scratch that the next call overwrites.
using linear_map = std::function<term(const view& x)>;

class linear_operator {
public:
  linear_operator(std::string name, extent size) : name_(std::move(name)), size_(size) {}
  linear_operator(const linear_operator&) = delete;
  linear_operator& operator=(const linear_operator&) = delete;
  virtual ~linear_operator() = default;

  const std::string& name() const { return name_; }
  extent size() const { return size_; }

  /// Its product with columns of a type, for as long as it and the queue last.
  virtual linear_map on(formula_queue& queue, element_type type) const = 0;
  /// That of its adjoint. Only matrices and functions have one.
  virtual linear_map adjoint_on(formula_queue& queue, element_type type) const;

  /// Replaces each column of the library's own matrix by its product.
  virtual void apply(execution& run, const view& columns) const;

private:
  std::string name_;
  extent size_;
};

/// For a system that is not square.
constexpr std::string_view lsqr_advice = "for least squares there is solve(A, b, lsqr{})";

/// Makes a preconditioner on the thread's device. Throws `shape_error` unless the matrix is square
/// and has rows.
operator_pointer made_on_device(const char* function, const sparse_data& a,
                                const std::function<operator_pointer(formula_queue&)>& make);

/// The type in which an operator of its own precision takes columns.
inline element_type working_type(element_type own, element_type columns) {
  return floating_type(own, parts_of(columns));
}

/// A copy of the matrix in another type, times a factor, on the same pattern.
sparse_pointer scaled_copy(formula_queue& queue, const sparse_data& a, element_type type,
                           double factor = 1);

/// The conjugate transpose, which is not kept with the matrix.
sparse_pointer adjoint_of(formula_queue& queue, const sparse_data& a);

/// The operator that multiplies by some matrices in turn.
operator_pointer product_operator(std::string name, std::vector<sparse_pointer> factors);

} // namespace tilia::detail
