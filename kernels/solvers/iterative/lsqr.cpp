// Paige and Saunders's LSQR. The bidiagonalization takes the inner product of the preconditioner on
// the side of x, as Arridge, Betcke and Harhanen do, so that no factor of that is needed.
#include "solvers/iterative/krylov_method.hpp"

namespace tilia::detail {
namespace {

class least_squares_qr final : public krylov_method {
public:
  least_squares_qr(krylov_system system, normal_test test)
      : system_(std::move(system)), test_(test) {}

  void start() override {
    queue_.set(phi_bar_, norm_2(u_));
    queue_.set(u_, u_ / phi_bar_);
    queue_.set(p_, system_.adjoint(u_));
    normalize();
    queue_.set(w_, v_);
    queue_.set(rho_bar_, alpha_);
  }

  void step(index /*number*/) override {
    queue_.set(u_, system_.a(v_) - alpha_ * u_);
    queue_.set(beta_, norm_2(u_));
    queue_.set(u_, or_zero(u_ / beta_));
    queue_.set(p_, system_.adjoint(u_) - beta_ * p_);
    queue_.set(excess_, norm_2(test_.weights * p_));
    normalize();

    queue_.set(rho_, element_hypot(rho_bar_, beta_));
    state_.require(rho_);
    queue_.set(cosine_, rho_bar_ / rho_);
    queue_.set(rho_bar_, -(cosine_ * alpha_));
    queue_.set(length_, state_.if_running(cosine_ * phi_bar_ / rho_));
    queue_.set(phi_bar_, beta_ / rho_ * phi_bar_);
    state_.advance(phi_bar_);
    queue_.set(excess_, excess_ * element_abs(cosine_) * phi_bar_ - system_.constant(test_.floor));
    queue_.set(excess_, element_cast(excess_.type, test_.slope * phi_bar_ < excess_) +
                            element_cast(excess_.type, system_.constant(test_.ceiling) < excess_));
    state_.require(excess_);

    queue_.set(system_.x, system_.x + multiple(length_, w_));
    queue_.set(w_, v_ - beta_ / rho_ * (alpha_ / rho_) * w_);
  }

private:
  void normalize() {
    const term z = queue_.settled(system_.preconditioned(p_), v_);
    queue_.set(alpha_, system_.weighted_norm(p_, z));
    queue_.set(v_, z / alpha_);
    queue_.set(p_, p_ / alpha_);
  }

  krylov_system system_;
  formula_queue& queue_ = system_.queue;
  iteration_state& state_ = system_.state;
  normal_test test_;
  view u_ = system_.r;
  /// v is the preconditioner times p.
  view p_ = system_.column_like(system_.x), v_ = system_.column_like(p_),
       w_ = system_.column_like(p_);
  view alpha_ = system_.real_scalar(), beta_ = system_.real_scalar(),
       cosine_ = system_.real_scalar();
  view rho_ = system_.real_scalar(), rho_bar_ = system_.real_scalar(),
       phi_bar_ = system_.real_scalar();
  view length_ = system_.real_scalar(), excess_ = system_.real_scalar();
};

} // namespace

std::unique_ptr<krylov_method> make_lsqr(const krylov_system& system, normal_test test) {
  return std::make_unique<least_squares_qr>(system, test);
}

} // namespace tilia::detail
