#include "solvers/iterative/linear_operator.hpp"

#include "exec/plan/host_choice.hpp"
#include "ops/sparse/rearrange.hpp"
#include "solvers/dense/halving.hpp"

#include <tilia/error.hpp>

#include <fmt/core.h>

namespace tilia::detail {
namespace {

class sparse_matrix_operator final : public linear_operator {
public:
  explicit sparse_matrix_operator(sparse_pointer a)
      : linear_operator("a sparse matrix", a->pattern->size), a_(std::move(a)) {}

  linear_map on(formula_queue& /*queue*/, element_type /*type*/) const override {
    return times(a_);
  }
  linear_map adjoint_on(formula_queue& /*queue*/, element_type /*type*/) const override {
    return times(sparse_conjugated(*sparse_transposed(*a_)));
  }

  void apply(execution& run, const view& columns) const override {
    assign(run, columns, prod(*a_, columns));
  }

private:
  static linear_map times(const sparse_pointer& a) {
    return [a](const view& x) { return prod(*a, x); };
  }

  sparse_pointer a_;
};

/// It refers to the caller's matrix, if that is of the right type and the library's own.
class dense_matrix_operator final : public linear_operator {
public:
  dense_matrix_operator(element_type type, node& a)
      : linear_operator("a dense matrix", a.values.size), entries_(a.values) {
    if (a.is(op::load) && a.values.type == type && !a.values.memory->exposed())
      return;
    copy_ = allocate(type, extent{});
    assign(copy_, a);
    entries_ = copy_.whole;
  }

  linear_map on(formula_queue& /*queue*/, element_type /*type*/) const override {
    return [this](const view& x) { return prod(entries_, x); };
  }
  linear_map adjoint_on(formula_queue& /*queue*/, element_type /*type*/) const override {
    return [this](const view& x) { return prod(herm(entries_), x); };
  }

  void apply(execution& run, const view& columns) const override {
    assign(run, columns, prod(entries_, columns));
  }

private:
  view entries_;
  handle copy_;
};

class users_operator final : public linear_operator {
public:
  users_operator(extent size, operator_function multiply)
      : linear_operator("a function", size), multiply_(std::move(multiply)) {}

  linear_map on(formula_queue& queue, element_type type) const override {
    return calling(queue, type, false);
  }
  linear_map adjoint_on(formula_queue& queue, element_type type) const override {
    return calling(queue, type, true);
  }

private:
  linear_map calling(formula_queue& queue, element_type type, bool adjoint) const {
    const view kept = queue.column(type, adjoint ? size().columns : size().rows);
    return [this, &queue, kept, adjoint](const view& x) {
      queue.flushed().spoil_recording();
      const view result = multiply_(term(x).root(), adjoint);
      if (result.size != kept.size)
        throw shape_error(fmt::format("solve: a function gave {} entries in place of {}",
                                      result.size.rows, kept.size.rows));
      assign(queue.flushed(), kept, result);
      return term(kept);
    };
  }

  operator_function multiply_;
};

class sparse_factors_operator final : public linear_operator {
public:
  sparse_factors_operator(std::string name, std::vector<sparse_pointer> factors)
      : linear_operator(std::move(name), factors.front()->pattern->size),
        factors_(std::move(factors)) {}

  linear_map on(formula_queue& queue, element_type type) const override {
    std::vector<view> between(factors_.size() - 1);
    for (view& column : between)
      column = queue.column(type, size().rows);
    return [this, &queue, between](view x) {
      for (std::size_t k = 0; k < between.size(); ++k)
        x = queue.stored(prod(*factors_[k], x), between[k]);
      return prod(*factors_.back(), x);
    };
  }

private:
  std::vector<sparse_pointer> factors_;
};

} // namespace

linear_map linear_operator::adjoint_on(formula_queue& /*queue*/, element_type /*type*/) const {
  throw error(fmt::format("lsqr: A must be a matrix or a function, and is {}", name_));
}

void linear_operator::apply(execution& run, const view& columns) const {
  formula_queue queue(run);
  const linear_map times = on(queue, columns.type);
  const view x = queue.column(columns.type, size_.rows);
  for (index j = 0; j < columns.size.columns; ++j) {
    const view column = part(columns, {0, size_.rows}, {j, j + 1});
    queue.set(x, column);
    queue.set(column, times(x));
    queue.flushed();
  }
}

operator_pointer made_on_device(const char* function, const sparse_data& a,
                                const std::function<operator_pointer(formula_queue&)>& make) {
  check_square(function, a.pattern->size, lsqr_advice);
  if (a.pattern->size.rows == 0)
    throw shape_error(fmt::format("{}: the matrix has no rows", function));
  const run_options& options = thread_options();
  execution run(options, options.usual_device());
  formula_queue queue(run);
  return make(queue);
}

sparse_pointer scaled_copy(formula_queue& queue, const sparse_data& a, element_type type,
                           double factor) {
  if (type == a.type && factor == 1)
    return a.shared_from_this();
  return with_values(a, type,
                     queue.computed(element_cast(type, factor * term(a.values_view()))).memory);
}

sparse_pointer adjoint_of(formula_queue& queue, const sparse_data& a) {
  const sparse_pointer turned = sparse_transposed(queue.flushed(), a);
  return parts_of(a.type) == 1
             ? turned
             : with_values(*turned, a.type, queue.computed(conj(turned->values_view())).memory);
}

operator_pointer product_operator(std::string name, std::vector<sparse_pointer> factors) {
  return std::make_shared<sparse_factors_operator>(std::move(name), std::move(factors));
}

operator_pointer sparse_operator(sparse_pointer a) {
  return std::make_shared<sparse_matrix_operator>(std::move(a));
}

operator_pointer dense_operator(element_type type, node& a) {
  check_sized(a);
  return std::make_shared<dense_matrix_operator>(type, a);
}

operator_pointer function_operator(extent size, operator_function multiply) {
  return std::make_shared<users_operator>(size, std::move(multiply));
}

void apply_in_place(const linear_operator& a, const target& columns) {
  check_system("solve", a.size(), columns.entries.size.rows);
  if (count_of(columns.entries) == 0)
    return;
  const run_options& options = thread_options();
  execution run(options, device_for(options, *columns.entries.memory, columns.owner->home));
  a.apply(run, columns.entries);
}

} // namespace tilia::detail
