#include "solvers/preconditioners/chebyshev.hpp"

#include "solvers/iterative/linear_operator.hpp"
#include "solvers/preconditioners/diagonal.hpp"

namespace tilia::detail {
namespace {

class chebyshev_operator final : public linear_operator {
public:
  chebyshev_operator(smoothed_matrix matrix, index degree)
      : linear_operator("chebyshev", matrix.a->pattern->size), matrix_(std::move(matrix)),
        degree_(degree) {}

  linear_map on(formula_queue& queue, element_type type) const override {
    const double spread = 4 * static_cast<double>(degree_) * static_cast<double>(degree_);
    return
        [this, steps = chebyshev_iteration(queue, matrix_, type, spread)](const view& b) mutable {
          steps.start(b, degree_);
          return term(steps.x());
        };
  }

private:
  smoothed_matrix matrix_;
  index degree_;
};

} // namespace

chebyshev_iteration::chebyshev_iteration(formula_queue& queue, const smoothed_matrix& matrix,
                                         element_type type, double spread)
    : queue_(&queue), matrix_(&matrix), centre_(matrix.radius * (1 + 1 / spread) / 2),
      half_width_(matrix.radius * (1 - 1 / spread) / 2),
      x_(queue.column(type, matrix.a->pattern->size.rows)),
      spare_(queue.column(type, x_.size.rows)) {}

// The three-term recurrence, in which each iterate replaces the one before the last.
void chebyshev_iteration::run(const view& b, index steps, bool from_zero) {
  const view& inverse = matrix_->inverse_diagonal.whole;
  double rho = half_width_ / centre_;
  for (index step = 0; step < steps; ++step) {
    const double last_rho = rho;
    rho = step == 0 ? rho : 1 / (2 * centre_ / half_width_ - rho);
    const double momentum = step == 0 ? 0 : rho * last_rho;
    const double length = step == 0 ? 1 / centre_ : 2 * rho / half_width_;
    if (from_zero && step == 0) {
      queue_->set(x_, length * (inverse * b));
      continue;
    }
    term next = (1 + momentum) * x_ + length * (inverse * (b - prod(*matrix_->a, x_)));
    queue_->set(spare_,
                step > (from_zero ? 1 : 0) ? std::move(next) - momentum * spare_ : std::move(next));
    std::swap(x_, spare_);
  }
}

operator_pointer make_chebyshev(const sparse_pointer& a, std::size_t degree) {
  if (degree == 0 || degree > 1000)
    throw error("chebyshev: the degree must be from 1 to 1000");
  return made_on_device("chebyshev", *a, [&](formula_queue& queue) {
    const diagonal_entries diagonal = diagonal_of(queue, *a);
    check_diagonal("chebyshev", queue, diagonal);
    const handle inverse =
        queue.computed(inverse_above(diagonal, number_term(real_type(a->type), 0)));
    return std::make_shared<chebyshev_operator>(
        smoothed_matrix{a, inverse, spectral_radius(queue, *a, diagonal, inverse.whole)},
        static_cast<index>(degree));
  });
}

} // namespace tilia::detail
