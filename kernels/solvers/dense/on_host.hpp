// The plain, unblocked algorithms, for systems so small that a launch would cost more. They store
// their factors exactly as the kernels do, so either can solve with the other's.
#pragma once

#include "solvers/dense/operands.hpp"

namespace tilia::detail {

/// About how many multiplications it takes to eliminate a matrix.
double elimination_work(extent size);
/// About how many multiplications it takes to solve a triangular system for right-hand sides of
/// that size.
double substitution_work(extent size);

void substitute_on_host(const operand& a, triangle part, const view& b);
pivots lu_on_host(const view& a, bool pivoting);
void exchange_on_host(const pivots& exchanges, const view& b, bool backwards);
/// Stops at a pivot that is not positive, and leaves it on the diagonal.
void cholesky_on_host(const view& a);
void qr_on_host(const view& a);
void reflect_on_host(const operand& a, const view& b, bool adjoint);

} // namespace tilia::detail
