// The iterative solvers, preconditioners and sparse factorizations of the compiled library.
#pragma once

#include <tilia/convergence.hpp>
#include <tilia/detail/export.hpp>
#include <tilia/detail/factor.hpp>
#include <tilia/detail/sparse.hpp>

#include <cstddef>
#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <vector>

namespace tilia::detail {

/// A matrix, a preconditioner or a user's function. It never changes, so threads may share it.
class linear_operator;
using operator_pointer = std::shared_ptr<const linear_operator>;

/// Gives the product with a vector, or that of the adjoint, which must last until the next call.
using operator_function = std::function<view(node& x, bool adjoint)>;

TILIA_API operator_pointer sparse_operator(sparse_pointer a);
TILIA_API operator_pointer dense_operator(element_type type, node& a);
TILIA_API operator_pointer function_operator(extent size, operator_function multiply);

/// Replaces each column by its product with a square operator.
TILIA_API void apply_in_place(const linear_operator& a, const target& columns);

enum class krylov_kind { cg, minres, bicgstab, gmres, lsqr };

struct krylov_request {
  krylov_kind kind;
  std::optional<double> tolerance;
  std::size_t max_iterations;
  progress_callback callback = {};
  std::size_t restart = 0;
  /// Like the callback, but it is also given x, each time that changes.
  std::function<bool(std::size_t iterations, double residual, node& x)> watcher = {};
};

/// Improves x in its own type. The preconditioner may be null.
TILIA_API convergence iterate(const linear_operator& a, node& b, const target& x,
                              const krylov_request& how, const linear_operator* preconditioner);

/// The same, but it throws unless it converges.
TILIA_API void iterate_to_convergence(const linear_operator& a, node& b, const target& x,
                                      const krylov_request& how,
                                      const linear_operator* preconditioner);

/// Replaces each column of b by the solution, by a method that suits the matrix.
TILIA_API void solve_sparse(const sparse_pointer& a, const target& b);

/// All that follow take a matrix of a floating type, and give its inverse or something near that.
TILIA_API operator_pointer sparse_lu(const sparse_data& a);
TILIA_API operator_pointer sparse_cholesky(const sparse_data& a);
TILIA_API operator_pointer sparse_triangle_inverse(const sparse_data& a, triangle part);

TILIA_API operator_pointer make_jacobi(const sparse_data& a);
TILIA_API operator_pointer make_block_jacobi(const sparse_data& a, std::size_t block_size);
TILIA_API operator_pointer make_chebyshev(const sparse_pointer& a, std::size_t degree);
TILIA_API operator_pointer make_ilu(const sparse_data& a);
TILIA_API operator_pointer make_ilut(const sparse_data& a, std::size_t most_kept, double drop);
TILIA_API operator_pointer make_ichol(const sparse_data& a);
TILIA_API operator_pointer make_fsai(const sparse_data& a);

/// The near-null space may be null.
TILIA_API operator_pointer make_multigrid(const sparse_pointer& a, std::size_t block_size,
                                          node* near_null_space);
/// These take what `make_multigrid` gave.
TILIA_API operator_pointer updated_multigrid(const linear_operator& old, const sparse_pointer& a);
TILIA_API std::string describe_multigrid(const linear_operator& hierarchy);
TILIA_API std::vector<std::size_t> multigrid_sizes(const linear_operator& hierarchy);

} // namespace tilia::detail
