// How an iteration goes, and how it ends.
#pragma once

#include <tilia/detail/export.hpp>
#include <tilia/error.hpp>

#include <cstddef>
#include <functional>
#include <ostream>
#include <string>

namespace tilia {

/// The end of an iteration.
struct convergence {
  bool converged = false;
  std::size_t iterations = 0;
  /// ‖b − A·x‖₂ / ‖b‖₂, computed from x itself.
  double residual = 0;
};

/// Prints such as "converged after 12 iterations, with a residual of 3e-09".
inline std::ostream& operator<<(std::ostream& out, const convergence& end) {
  return out << (end.converged ? "converged" : "not converged") << " after " << end.iterations
             << " iterations, with a residual of " << end.residual;
}

/// Is given the iterations so far and the relative residual. Returning false cancels the iteration.
using progress_callback = std::function<bool(std::size_t iterations, double residual)>;

/// An iteration that ended short of its tolerance.
class TILIA_API convergence_error : public error {
public:
  convergence_error(const std::string& message, const convergence& end)
      : error(message), end_(end) {}

  std::size_t iterations() const { return end_.iterations; }
  double residual() const { return end_.residual; }

private:
  convergence end_;
};

} // namespace tilia
