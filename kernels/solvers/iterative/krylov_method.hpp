// What the Krylov methods share. Each is written as formulas on columns and single numbers, which
// all stay on the device. The host queues several steps before it looks, so a step must leave x
// alone once the method has stopped.
#pragma once

#include "solvers/iterative/linear_operator.hpp"

#include <limits>
#include <memory>

namespace tilia::detail {

/// The real numbers by which the host follows a method. gmres.cl has their order too.
class iteration_state {
public:
  iteration_state(formula_queue& queue, element_type type);

  /// Starts a cycle, which is to reach the target.
  void begin(double residual, double target);

  /// Stops the method unless a number is finite and not 0. Once the method has stopped, the number
  /// becomes 0.
  void require(const view& number);
  /// Counts a step, and stops the method if that residual meets the target.
  void advance(const view& residual);

  /// `value` while the method runs, and else 0.
  term if_running(term value) const;

  struct reading {
    bool is_running;
    index steps;
    double residual;
  };
  /// Waits for the device.
  reading read() const;

  const array& numbers() const { return numbers_.memory; }

private:
  formula_queue* queue_;
  handle numbers_;
  view running_, steps_, residual_, target_;
};

struct krylov_system {
  formula_queue& queue;
  iteration_state& state;
  linear_map a;
  /// Each of these two may be null.
  linear_map adjoint;
  linear_map preconditioner;
  view x;
  /// At the start of a cycle it is b − A·x. A method may then use it as it likes.
  view r;

  view column_like(const view& other) const { return queue.column(other.type, other.size.rows); }
  view scalar() const { return queue.scalar(x.type); }
  view real_scalar() const { return queue.scalar(real_type(x.type)); }
  term constant(double value) const { return number_term(real_type(x.type), value); }

  term preconditioned(const view& v) const { return preconditioner ? preconditioner(v) : v; }
  /// The norm of v in the inner product of the preconditioner, given what that makes of v.
  term weighted_norm(const view& v, const term& preconditioned_v) const {
    return preconditioner ? element_sqrt(real(inner_prod(v, preconditioned_v))) : norm_2(v);
  }
};

/// A quotient or the like, or 0 if it is not finite.
inline term or_zero(const term& value) {
  return where(element_is_finite(value), value, number_term(value.type(), 0));
}

/// `factor · v`, which is 0 with the factor, whatever a breakdown has left in v.
inline term multiple(const term& factor, term v) {
  term zero = number_term(v.type(), 0);
  return where(is_nonzero(factor), factor * std::move(v), std::move(zero));
}

/// A cycle is a start, some steps, and an end that completes x.
class krylov_method {
public:
  krylov_method() = default;
  krylov_method(const krylov_method&) = delete;
  krylov_method& operator=(const krylov_method&) = delete;
  virtual ~krylov_method() = default;

  virtual void start() = 0;
  virtual void step(index number) = 0;
  virtual void end(index /*steps*/) {}

  /// If not 0, the most steps in a cycle. Each may then queue other launches, where otherwise all
  /// are alike.
  virtual index restart() const { return 0; }
};

std::unique_ptr<krylov_method> make_cg(const krylov_system& system);
std::unique_ptr<krylov_method> make_minres(const krylov_system& system);
std::unique_ptr<krylov_method> make_bicgstab(const krylov_system& system);
std::unique_ptr<krylov_method> make_gmres(const krylov_system& system, index restart);

/// LSQR also stops once the norm of Aᴴr, weighted entry by entry, is at most min(slope·‖r‖,
/// ceiling) + floor.
struct normal_test {
  view weights;
  double slope;
  double ceiling;
  double floor;
};
std::unique_ptr<krylov_method> make_lsqr(const krylov_system& system, normal_test test);

} // namespace tilia::detail
