// Van der Vorst's BiCGStab, preconditioned on the right so that its residual is that of the system.
#include "solvers/iterative/krylov_method.hpp"

namespace tilia::detail {
namespace {

class stabilized_bicg final : public krylov_method {
public:
  explicit stabilized_bicg(krylov_system system) : system_(std::move(system)) {}

  void start() override {
    queue_.set(shadow_, r_);
    queue_.set(p_, r_);
    queue_.set(rho_, inner_prod(r_, r_));
  }

  void step(index /*number*/) override {
    const view y = queue_.stored(system_.preconditioned(p_), scratch_);
    queue_.set(v_, system_.a(y));
    queue_.set(alpha_, rho_ / inner_prod(shadow_, v_));
    state_.require(alpha_);
    queue_.set(x_, x_ + multiple(alpha_, y));
    queue_.set(r_, r_ - multiple(alpha_, v_));

    const view z = queue_.stored(system_.preconditioned(r_), scratch_);
    queue_.set(t_, system_.a(z));
    queue_.set(length_, norm_2(t_)); // whose square might overflow
    queue_.set(overlap_, inner_prod(t_, r_));
    queue_.set(omega_, state_.if_running(or_zero(overlap_ / length_ / length_)));
    queue_.set(x_, x_ + multiple(omega_, z));
    queue_.set(r_, r_ - multiple(omega_, t_));
    queue_.set(length_, norm_2(r_));
    queue_.set(next_rho_, inner_prod(shadow_, r_));
    state_.advance(length_);
    queue_.set(beta_, next_rho_ / rho_ * (alpha_ / omega_));
    queue_.set(rho_, next_rho_);
    queue_.set(p_, r_ + beta_ * (p_ - omega_ * v_));
  }

private:
  krylov_system system_;
  formula_queue& queue_ = system_.queue;
  iteration_state& state_ = system_.state;
  view x_ = system_.x, r_ = system_.r;
  view shadow_ = system_.column_like(r_), p_ = system_.column_like(r_),
       v_ = system_.column_like(r_);
  view t_ = system_.column_like(r_), scratch_ = system_.column_like(r_);
  view alpha_ = system_.scalar(), beta_ = system_.scalar(), omega_ = system_.scalar(),
       overlap_ = system_.scalar();
  view rho_ = system_.scalar(), next_rho_ = system_.scalar(), length_ = system_.real_scalar();
};

} // namespace

std::unique_ptr<krylov_method> make_bicgstab(const krylov_system& system) {
  return std::make_unique<stabilized_bicg>(system);
}

} // namespace tilia::detail
