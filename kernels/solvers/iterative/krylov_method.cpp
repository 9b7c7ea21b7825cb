#include "solvers/iterative/krylov_method.hpp"

#include "solvers/dense/halving.hpp"
#include "solvers/dense/widened.hpp"

namespace tilia::detail {

iteration_state::iteration_state(formula_queue& queue, element_type type)
    : queue_(&queue), numbers_(new_column(real_type(type), 4)) {
  for (index place = 0; view* number : {&running_, &steps_, &residual_, &target_}) {
    *number = part(numbers_.whole, {place, place + 1}, {0, 1});
    ++place;
  }
}

void iteration_state::begin(double residual, double target) {
  queue_->flushed();
  const std::array values{1., 0., residual, target};
  copy_on_host({reinterpret_cast<const std::byte*>(values.data()),
                dense_view(nullptr, element_type::float64, {4, 1}, false)},
               {numbers_.memory->write_on_host(old_values::discard), numbers_.whole});
}

term iteration_state::if_running(term value) const {
  term zero = number_term(value.type(), 0);
  return where(is_nonzero(running_), std::move(value), std::move(zero));
}

void iteration_state::require(const view& number) {
  queue_->set(number, if_running(or_zero(number)));
  queue_->set(running_, element_cast(running_.type, is_nonzero(number)));
}

void iteration_state::advance(const view& residual) {
  queue_->set(steps_, steps_ + running_);
  queue_->set(residual_, where(is_nonzero(running_), residual, residual_));
  queue_->set(running_, running_ * element_cast(running_.type, target_ < residual_));
}

iteration_state::reading iteration_state::read() const {
  const wide_numbers values = widened(queue_->flushed().options(), term(numbers_.whole).root());
  return {values[0].real() != 0, static_cast<index>(values[1].real()), values[2].real()};
}

} // namespace tilia::detail
