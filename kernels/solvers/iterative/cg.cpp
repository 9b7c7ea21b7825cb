// Conjugate gradients, by the recurrences of Hestenes and Stiefel.
#include "solvers/iterative/krylov_method.hpp"

namespace tilia::detail {
namespace {

class conjugate_gradients final : public krylov_method {
public:
  explicit conjugate_gradients(krylov_system system) : system_(std::move(system)) {}

  void start() override {
    queue_.set(p_, system_.preconditioned(r_));
    queue_.set(rho_, real(inner_prod(r_, p_)));
  }

  void step(index /*number*/) override {
    queue_.set(q_, system_.a(p_));
    queue_.set(alpha_, rho_ / real(inner_prod(p_, q_)));
    state_.require(alpha_);
    queue_.set(r_, r_ - multiple(alpha_, q_));
    queue_.set(residual_, norm_2(r_));
    state_.advance(residual_);

    const term z = queue_.settled(system_.preconditioned(r_), q_);
    queue_.set(next_rho_, real(inner_prod(r_, z)));
    queue_.set(beta_, next_rho_ / rho_);
    queue_.set(rho_, next_rho_);
    queue_.flushed(); // so that x shares the kernel that reads p anyway
    queue_.set(system_.x, system_.x + multiple(alpha_, p_));
    queue_.set(p_, z + beta_ * p_);
  }

private:
  krylov_system system_;
  formula_queue& queue_ = system_.queue;
  iteration_state& state_ = system_.state;
  view r_ = system_.r;
  view p_ = system_.column_like(r_), q_ = system_.column_like(r_);
  view alpha_ = system_.real_scalar(), beta_ = system_.real_scalar(),
       residual_ = system_.real_scalar();
  view rho_ = system_.real_scalar(), next_rho_ = system_.real_scalar();
};

} // namespace

std::unique_ptr<krylov_method> make_cg(const krylov_system& system) {
  return std::make_unique<conjugate_gradients>(system);
}

} // namespace tilia::detail
