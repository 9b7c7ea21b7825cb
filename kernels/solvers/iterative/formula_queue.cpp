#include "solvers/iterative/formula_queue.hpp"

#include "solvers/dense/widened.hpp"

namespace tilia::detail {

term prod(const sparse_data& a, term x) {
  node rows;
  return term(sparse_times(a, x.type(), rows, x.root(), false));
}

handle new_column(element_type type, index length) { return allocate(type, {length, 1}, false); }

execution& formula_queue::flushed() {
  if (!pending_.empty())
    assign(*run_, std::exchange(pending_, {}));
  return *run_;
}

view formula_queue::matrix(element_type type, extent size) {
  return kept_.emplace_back(allocate(type, size, false)).whole;
}

view formula_queue::scalar(element_type type) {
  view& rest = free_scalars_[type];
  if (rest.size.rows == 0)
    rest = column(type, 16);
  const view first = sliced(rest, {{1, 1}, {}});
  rest = sliced(rest, {{rest.size.rows - 1, 1}, {1, 0}});
  return first;
}

handle formula_queue::computed(term value) {
  handle made = new_column(value.type(), value.size().rows);
  set(made.whole, std::move(value));
  flushed();
  return made;
}

view formula_queue::stored(term value, const view& scratch) {
  if (value.root().is(op::load) && value.type() == scratch.type)
    return value.root().values;
  set(scratch, std::move(value));
  return scratch;
}

term formula_queue::settled(term value, const view& scratch) {
  return any_node(value.root(), is_core) ? stored(std::move(value), scratch) : std::move(value);
}

double formula_queue::value_of(term single) {
  const handle result = computed(std::move(single));
  return widened(run_->options(), term(result.whole).root()).front().real();
}

} // namespace tilia::detail
