#pragma once

#include "solvers/iterative/linear_operator.hpp"

#include <string>

namespace tilia::detail {

enum class ending { converged, exhausted, stalled, diverged, not_finite, cancelled };

struct iteration_result {
  convergence end;
  ending cause;
};

struct linear_system {
  const linear_operator& a;
  /// It may be null.
  const linear_operator* preconditioner;
  /// Columns of the library's own, of one type, whose sizes have been checked.
  view b;
  view x;
};

/// Runs cycles of a method, each from the true residual, until that meets the tolerance or no
/// longer falls.
iteration_result run_krylov(execution& run, const linear_system& system, const krylov_request& how);

double tolerance_of(const krylov_request& how, element_type type);

/// Such as "cg with amg".
std::string method_name(const linear_system& system, krylov_kind kind);

/// What went wrong, and what to try.
std::string failure_text(const linear_system& system, const krylov_request& how,
                         const iteration_result& result);

} // namespace tilia::detail
