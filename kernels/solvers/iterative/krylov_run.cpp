#include "solvers/iterative/iterate.hpp"

#include "runtime/memory_limit.hpp"
#include "solvers/iterative/krylov_method.hpp"

#include <cmath>

namespace tilia::detail {
namespace {

/// The system is solved for b times a power of two that brings its norm near 1, so that no sum of
/// squares overflows.
class krylov_run {
public:
  krylov_run(execution& run, const linear_system& given, const krylov_request& how)
      : given_(given), how_(how), queue_(run), state_(queue_, given.x.type),
        system_{queue_,
                state_,
                given.a.on(queue_, given.x.type),
                how.kind == krylov_kind::lsqr ? given.a.adjoint_on(queue_, given.x.type) : nullptr,
                given.preconditioner != nullptr ? given.preconditioner->on(queue_, given.x.type)
                                                : nullptr,
                queue_.column(given.x.type, given.x.size.rows),
                queue_.column(given.x.type, given.b.size.rows)} {}

  iteration_result solve() {
    const double length = queue_.value_of(norm_2(given_.b));
    if (length == 0) {
      assign(queue_.flushed(), given_.x, filled(given_.x.type, given_.x.size, 0));
      return {{true, 0, 0}, ending::converged};
    }
    if (!std::isfinite(length))
      return {{false, 0, NAN}, ending::not_finite};
    const int most = real_type(given_.x.type) == element_type::float64 ? 1022 : 126;
    scale_ = std::ldexp(1., std::clamp(-std::ilogb(length), -most, most));
    length_ = length * scale_;
    queue_.set(system_.x, scale_ * given_.x);
    const ending cause = run_cycles();
    if ((cause == ending::stalled || cause == ending::exhausted) &&
        residual_ > divergence * first_residual_)
      return {{false, iterations_, first_residual_ / length_}, ending::diverged};
    if (cause != ending::not_finite)
      assign(queue_.flushed(), given_.x, 1 / scale_ * system_.x);
    return {{cause == ending::converged, iterations_, residual_ / length_}, cause};
  }

private:
  /// An iterate whose residual has grown so much is worth less than the start.
  static constexpr double divergence = 1e6;

  ending run_cycles() {
    // A restart may cure a breakdown, or the drift of a recurrence from the true residual.
    constexpr int most_stalls = 3;
    const double target = tolerance_of(how_, given_.x.type) * length_;
    double best = INFINITY;
    for (int stalls = 0;;) {
      queue_.set(system_.r, scale_ * given_.b - system_.a(system_.x));
      residual_ = queue_.value_of(norm_2(system_.r));
      first_residual_ = iterations_ == 0 ? residual_ : first_residual_;
      const double error = system_.adjoint ? normal_residual() : residual_;
      if (!std::isfinite(residual_) || std::isnan(error))
        return ending::not_finite;
      is_cancelled_ = is_cancelled_ || !report(residual_) || !show_x(residual_);
      if (residual_ <= target ||
          (system_.adjoint &&
           error <= std::min(test_.slope * residual_, test_.ceiling) + test_.floor))
        return ending::converged;
      if (is_cancelled_ || iterations_ == how_.max_iterations)
        return is_cancelled_ ? ending::cancelled : ending::exhausted;
      stalls = error < 0.999 * best ? 0 : stalls + 1;
      best = std::min(best, error);
      if (stalls == most_stalls || run_cycle(target) == 0)
        return ending::stalled;
      // The residual must be that of x as it will be stored, which may have overflowed or lost
      // digits.
      queue_.set(system_.x, scale_ * (1 / scale_ * system_.x));
    }
  }

  /// Gives the steps that it took.
  index run_cycle(double target) {
    if (!method_)
      method_ = chosen_method();
    constexpr std::size_t most_counted = 1 << 24; // in a float
    const auto most = static_cast<index>(std::min(
        how_.max_iterations - iterations_,
        method_->restart() != 0 ? static_cast<std::size_t>(method_->restart()) : most_counted));
    const std::size_t before = iterations_;
    state_.begin(residual_, target);
    method_->start();
    iteration_state::reading seen{true, 0, residual_};
    while (seen.is_running && seen.steps < most && !is_cancelled_) {
      for (index number = seen.steps, end = std::min(seen.steps + batch_, most); number < end;
           ++number)
        queue_step(number);
      const iteration_state::reading last = std::exchange(seen, state_.read());
      batch_ = how_.watcher ? 1 : next_batch(last, seen, target);
      iterations_ = before + static_cast<std::size_t>(seen.steps);
      const bool has_x = method_->restart() == 0; // else only at the end of a cycle
      is_cancelled_ =
          seen.is_running && (!report(seen.residual) || (has_x && !show_x(seen.residual)));
    }
    method_->end(seen.steps);
    return seen.steps;
  }

  /// A look costs a wait, and a step after the end is wasted. So it queues about half of the steps
  /// that seem to be left.
  index next_batch(const iteration_state::reading& last, const iteration_state::reading& now,
                   double target) const {
    const double rate =
        std::log(last.residual / now.residual) / static_cast<double>(now.steps - last.steps);
    const double left = rate > 0 ? std::log(now.residual / target) / rate : INFINITY;
    const auto most = static_cast<double>(std::min<index>(2 * batch_, 32));
    return left >= 2 ? static_cast<index>(std::min(left / 2, most)) : 1;
  }

  /// A step is planned once, and then replayed.
  void queue_step(index number) {
    execution& run = queue_.flushed();
    const auto kind = static_cast<std::size_t>(method_->restart() != 0 ? number : 0);
    steps_.resize(std::max(steps_.size(), kind + 1));
    bool is_queued = false;
    if (memory_limit() == no_memory_limit &&
        !shortfall_of([&] { is_queued = steps_[kind].replay(run); }) && is_queued)
      return;
    steps_[kind] = run.recording([&] {
      method_->step(number);
      queue_.flushed();
    });
  }

  bool report(double residual) const {
    return !how_.callback || how_.callback(iterations_, residual / length_);
  }

  bool show_x(double residual) {
    if (!how_.watcher || std::exchange(last_shown_, iterations_) == iterations_)
      return true;
    const handle x = queue_.computed(1 / scale_ * system_.x);
    queue_.flushed();
    return how_.watcher(iterations_, residual / length_, term(x.whole).root());
  }

  /// The norm of Aᴴr, as it would be if each column of A had length 1. Otherwise one long column
  /// could hide the rest.
  double normal_residual() {
    const auto weighted = [&](const view& v) {
      return queue_.value_of(norm_2(test_.weights * system_.adjoint(v)));
    };
    if (test_.weights.memory == nullptr) {
      const double tolerance = tolerance_of(how_, system_.x.type);
      test_.weights = inverse_column_lengths();
      test_.slope = tolerance;
      test_.ceiling = tolerance * weighted(queue_.computed(scale_ * given_.b).whole);
      test_.floor = 8 * epsilon_of(system_.x.type) * length_;
    }
    return weighted(system_.r);
  }

  /// Estimates from random vectors, since A may be a function.
  view inverse_column_lengths() {
    constexpr index probes = 9; // whose entries have a mean square of a third
    const index rows = system_.r.size.rows;
    const view lengths = queue_.column(real_type(system_.x.type), system_.x.size.rows);
    for (index probe = 0; probe < probes; ++probe) {
      const handle v = queue_.computed(
          sliced(noise(system_.x.type, probes * rows), {{rows, 1}, {probe * rows, 0}}));
      queue_.set(lengths, element_hypot(lengths, std::sqrt(3. / probes) *
                                                     element_abs(system_.adjoint(v.whole))));
      queue_.flushed();
    }
    queue_.set(lengths, or_zero(system_.constant(1) / lengths));
    return lengths;
  }

  std::unique_ptr<krylov_method> chosen_method() const {
    switch (how_.kind) {
    case krylov_kind::cg:
      return make_cg(system_);
    case krylov_kind::minres:
      return make_minres(system_);
    case krylov_kind::bicgstab:
      return make_bicgstab(system_);
    case krylov_kind::gmres:
      return make_gmres(
          system_, static_cast<index>(std::min({how_.restart, how_.max_iterations,
                                                static_cast<std::size_t>(system_.x.size.rows)})));
    case krylov_kind::lsqr:
      return make_lsqr(system_, test_);
    }
    std::unreachable();
  }

  const linear_system& given_;
  const krylov_request& how_;
  formula_queue queue_;
  iteration_state state_;
  krylov_system system_;
  std::unique_ptr<krylov_method> method_;
  std::vector<launch_list> steps_;
  normal_test test_{};
  double scale_ = 1;
  /// The norms of b and of the true residual, as scaled.
  double length_ = 0, residual_ = 0, first_residual_ = 0;
  std::size_t iterations_ = 0, last_shown_ = 0;
  index batch_ = 1;
  bool is_cancelled_ = false;
};

} // namespace

iteration_result run_krylov(execution& run, const linear_system& system,
                            const krylov_request& how) {
  run.options().record_method(method_name(system, how.kind));
  return krylov_run(run, system, how).solve();
}

} // namespace tilia::detail
