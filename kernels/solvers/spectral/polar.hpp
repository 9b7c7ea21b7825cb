#pragma once

#include "solvers/spectral/matrices.hpp"

#include <optional>

namespace tilia::detail {

/// Q has orthonormal columns, and R is square and upper triangular.
struct thin_qr {
  handle q;
  handle r;
};

/// By Cholesky's factors of the Gram matrix, twice, which is all products. Nothing if A is too
/// ill-conditioned for that.
std::optional<thin_qr> cholesky_qr(execution& run, const term& a);
thin_qr householder_qr(execution& run, const term& a, const milestones& watched = {});

/// The factor U of a square A = U·H, where H is Hermitian and semidefinite, and U is unitary but
/// for the directions that A takes to nearly zero. `norm` is A's Frobenius norm, or 1 if that is 0.
handle polar_factor(execution& run, const view& a, double norm, const milestones& watched);

} // namespace tilia::detail
