// Paige and Saunders's MINRES: the Lanczos process, with plane rotations that keep its tridiagonal
// matrix factored.
#include "solvers/iterative/krylov_method.hpp"

namespace tilia::detail {
namespace {

class minimal_residual final : public krylov_method {
public:
  explicit minimal_residual(krylov_system system) : system_(std::move(system)) {}

  void start() override {
    const term z = queue_.settled(system_.preconditioned(y_), scratch_);
    queue_.set(beta_, system_.weighted_norm(y_, z));
    queue_.set(residual_, norm_2(y_));
    queue_.set(phi_bar_, beta_);
    queue_.set(cosine_, system_.constant(-1));
    for (const view& zero : {sine_, delta_bar_, epsilon_, u_, w_, last_w_})
      queue_.set(zero, filled(zero.type, zero.size, 0));
    normalize(z);
  }

  void step(index /*number*/) override {
    queue_.set(y_, system_.a(v_) - beta_ * last_u_);
    queue_.set(alpha_, real(inner_prod(v_, y_)));
    queue_.set(delta_, cosine_ * delta_bar_ + sine_ * alpha_);
    queue_.set(gamma_bar_, sine_ * delta_bar_ - cosine_ * alpha_);
    queue_.set(last_epsilon_, epsilon_);
    queue_.set(y_, y_ - alpha_ * u_);
    const term z = queue_.settled(system_.preconditioned(y_), scratch_);
    queue_.set(beta_, system_.weighted_norm(y_, z));

    queue_.set(epsilon_, sine_ * beta_);
    queue_.set(delta_bar_, -(cosine_ * beta_));
    queue_.set(gamma_, element_hypot(gamma_bar_, beta_));
    state_.require(gamma_);
    queue_.set(cosine_, gamma_bar_ / gamma_);
    queue_.set(sine_, beta_ / gamma_);
    queue_.set(phi_, state_.if_running(cosine_ * phi_bar_));
    queue_.set(phi_bar_, sine_ * phi_bar_);
    // With a preconditioner the residual falls by this factor in another norm, so this only
    // estimates it.
    queue_.set(residual_, sine_ * residual_);
    state_.advance(residual_);

    queue_.set(next_w_, (v_ - last_epsilon_ * last_w_ - delta_ * w_) / gamma_);
    queue_.set(last_w_, w_);
    queue_.set(w_, next_w_);
    queue_.set(system_.x, system_.x + multiple(phi_, w_));
    normalize(z);
  }

private:
  void normalize(const term& z) {
    queue_.set(last_u_, u_);
    queue_.set(u_, y_ / beta_);
    queue_.set(v_, z / beta_);
  }

  krylov_system system_;
  formula_queue& queue_ = system_.queue;
  iteration_state& state_ = system_.state;
  view y_ = system_.r;
  /// The Lanczos vectors are u, and v is the preconditioner times that.
  view u_ = system_.column_like(y_), last_u_ = system_.column_like(y_),
       v_ = system_.column_like(y_);
  view w_ = system_.column_like(y_), last_w_ = system_.column_like(y_),
       next_w_ = system_.column_like(y_);
  view scratch_ = system_.column_like(y_);
  view alpha_ = system_.real_scalar(), beta_ = system_.real_scalar(),
       residual_ = system_.real_scalar();
  view gamma_ = system_.real_scalar(), gamma_bar_ = system_.real_scalar();
  view delta_ = system_.real_scalar(), delta_bar_ = system_.real_scalar();
  view epsilon_ = system_.real_scalar(), last_epsilon_ = system_.real_scalar();
  view phi_ = system_.real_scalar(), phi_bar_ = system_.real_scalar();
  view cosine_ = system_.real_scalar(), sine_ = system_.real_scalar();
};

} // namespace

std::unique_ptr<krylov_method> make_minres(const krylov_system& system) {
  return std::make_unique<minimal_residual>(system);
}

} // namespace tilia::detail
