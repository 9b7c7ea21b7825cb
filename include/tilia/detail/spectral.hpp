// The decompositions of the compiled library. Each computes in the floating type that it is given.
#pragma once

#include <tilia/detail/batch_solvers.hpp>
#include <tilia/detail/linear_operator.hpp>

#include <cstddef>
#include <optional>

namespace tilia::detail {

enum class wanted { values, vectors };

/// A is `left`·diag(`values`)·`right`ᴴ. An eigendecomposition has no `right`, and one of values
/// alone has neither.
struct decomposition {
  handle values;
  handle left = {};
  handle right = {};
};

TILIA_API decomposition hermitian_eigenpairs(element_type type, node& a, wanted parts);
TILIA_API decomposition tridiagonal_eigenpairs(element_type type, node& diagonal, node& beside,
                                               wanted parts);
TILIA_API decomposition definite_eigenpairs(element_type type, node& k, node& m, wanted parts);
TILIA_API decomposition general_eigenpairs(element_type type, node& a, wanted parts);
TILIA_API decomposition singular_triplets_of(element_type type, node& a, wanted parts);

/// The parts of each member of a batch, one below another.
TILIA_API decomposition members_eigenpairs(element_type type, node& a);
TILIA_API decomposition members_triplets(element_type type, node& a);

struct extreme_request {
  bool is_largest;
  std::size_t count;
  std::optional<double> tolerance;
  std::size_t max_iterations;
  progress_callback callback;
};

/// The preconditioner may be null.
TILIA_API decomposition extreme_eigenpairs(element_type type, const linear_operator& a,
                                           const extreme_request& how,
                                           const linear_operator* preconditioner);
TILIA_API decomposition extreme_eigenpairs(element_type type, node& a, const extreme_request& how,
                                           const linear_operator* preconditioner);
TILIA_API decomposition largest_triplets(element_type type, const linear_operator& a,
                                         const extreme_request& how);

/// Singular values up to `tolerance` times the largest count as zero.
TILIA_API std::size_t numerical_rank(element_type type, node& a, std::optional<double> tolerance);
TILIA_API handle pseudoinverse(element_type type, node& a, std::optional<double> tolerance);
TILIA_API handle null_space_basis(element_type type, node& a, std::optional<double> tolerance);
TILIA_API handle exponential(element_type type, node& a);

} // namespace tilia::detail
