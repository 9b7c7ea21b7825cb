// Saad's flexible GMRES. A new vector w is made orthogonal to the basis V in two passes over that.
// The first finds Vᴴw and a new column of VᴴV. The second subtracts V·(2I − VᴴV)·Vᴴw, which is what
// Gram-Schmidt would subtract if it were done twice.
#include "ops/sparse/task_kernels.hpp"
#include "solvers/dense/halving.hpp"
#include "solvers/iterative/krylov_method.hpp"

namespace tilia::detail {
namespace {

class flexible_gmres final : public krylov_method {
public:
  flexible_gmres(krylov_system system, index restart)
      : system_(std::move(system)), restart_(restart) {}

  index restart() const override { return restart_; }

  void start() override {
    queue_.set(length_.whole, norm_2(w_));
    queue_.set(columns(basis_, 0, 1), w_ / length_.whole);
    queue_.set(rows(sides_, 1), length_.whole);
  }

  void step(index j) override {
    const view v = columns(basis_, j, j + 1);
    const view basis = columns(basis_, 0, j + 1);
    const view z = columns(directions_, j, j + 1);
    if (system_.preconditioner)
      queue_.set(z, system_.preconditioner(v));
    queue_.set(w_, system_.a(z));
    for (const auto& [sums, other] : {std::pair(&newest_, v), std::pair(&projections_, w_)})
      queue_.set(rows(*sums, j + 1),
                 reduce_rows(op::sum, trans(conj(basis) * each_column(other, basis.size))));
    kernels().launch("correct_projection", j + 1, j, restart_, newest_.memory, projections_.memory,
                     updated{gram_.memory}, updated{coefficients_.memory});
    queue_.set(w_, w_ - prod(basis, rows(coefficients_, j + 1)));
    queue_.set(length_.whole, norm_2(w_));
    queue_.set(columns(basis_, j + 1, j + 2), w_ / length_.whole);
    kernels().launch("rotate_column", 1, j, restart_, coefficients_.memory, length_.memory,
                     updated{triangle_.memory}, updated{rotations_.memory}, updated{sides_.memory},
                     updated{state_.numbers()});
  }

  void end(index steps) override {
    if (steps == 0)
      return;
    kernels().launch("solve_triangle", 1, steps, restart_, triangle_.memory,
                     updated{sides_.memory});
    queue_.set(system_.x, system_.x + prod(columns(directions_, 0, steps), rows(sides_, steps)));
  }

private:
  static view columns(const view& of, index first, index end) {
    return part(of, {0, of.size.rows}, {first, end});
  }
  static view rows(const handle& of, index count) { return part(of.whole, {0, count}, {0, 1}); }
  task_kernels kernels() { return {queue_.flushed(), {"solvers/iterative/gmres.cl"}, type_}; }

  krylov_system system_;
  formula_queue& queue_ = system_.queue;
  iteration_state& state_ = system_.state;
  index restart_;
  view w_ = system_.r;
  element_type type_ = w_.type;
  view basis_ = queue_.matrix(type_, {w_.size.rows, restart_ + 1});
  view directions_ =
      system_.preconditioner ? queue_.matrix(type_, {w_.size.rows, restart_}) : basis_;
  handle newest_ = new_column(type_, restart_), projections_ = new_column(type_, restart_);
  handle coefficients_ = new_column(type_, restart_), sides_ = new_column(type_, restart_ + 1);
  handle gram_ = new_column(type_, restart_* restart_),
         triangle_ = new_column(type_, restart_* restart_);
  handle rotations_ = new_column(type_, 2 * restart_), length_ = new_column(real_type(type_), 1);
};

} // namespace

std::unique_ptr<krylov_method> make_gmres(const krylov_system& system, index restart) {
  return std::make_unique<flexible_gmres>(system, restart);
}

} // namespace tilia::detail
