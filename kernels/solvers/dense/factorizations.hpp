// The factorizations of a matrix that is on a device, for the library's other algorithms.
#pragma once

#include "solvers/dense/milestones.hpp"
#include "solvers/dense/panel.hpp"

#include <optional>

namespace tilia::detail {

/// A pivot that is not positive is left on the diagonal.
void cholesky_on_device(execution& run, const view& a, const milestones& watched = {});

/// Factors any number of matrices by Householder's method. None may be taller than the first.
class qr_runner {
public:
  qr_runner(execution& run, const view& tallest);

  void factor(const view& a, const milestones& watched = {});
  /// Throws `device_error` if a wait between work-groups gave up.
  void check_waits();

private:
  execution* run_;
  /// None where the host takes the panels.
  std::optional<panel_runner> panels_;
};

void qr_on_device(execution& run, const view& a, const milestones& watched = {});

/// The vectors of the reflectors that are stored below the diagonal, with their ones and zeros.
term reflector_vectors(const term& stored);

/// b = Q·b or Qᴴ·b, for the reflectors below the diagonal of `a`.
void reflect_on_device(execution& run, const term& a, const view& b, bool is_adjoint,
                       const milestones& watched = {});

} // namespace tilia::detail
