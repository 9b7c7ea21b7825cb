// `solve(A, b)` for a sparse matrix. Each way is tried only if those before it fail.
#include "exec/plan/host_choice.hpp"
#include "solvers/dense/halving.hpp"
#include "solvers/iterative/iterate.hpp"
#include "solvers/iterative/krylov_method.hpp"
#include "solvers/preconditioners/diagonal.hpp"
#include "solvers/sparse/direct.hpp"

#include <cmath>

namespace tilia::detail {
namespace {

/// About a tenth of a second, and about a minute and 2 GB.
constexpr fill_budget cheap{1e6, 2e8};
constexpr fill_budget affordable{1.5e8, 1e11};

class automatic_solver {
public:
  /// Columns of floats are solved in double where the device has it, since their own residuals
  /// could not show convergence.
  automatic_solver(execution& run, const sparse_data& a, element_type columns)
      : queue_(run), type_(run.profile().limits.has_double
                               ? floating_type(element_type::float64, parts_of(columns))
                               : columns),
        a_(scaled_copy(queue_, a, floating_type(type_, parts_of(a.type)))),
        matrix_(sparse_operator(a_)) {}

  void solve_in_place(const view& column) {
    const handle b = queue_.computed(element_cast(type_, column));
    const handle x = new_column(type_, column.size.rows);
    for (;; ++stage_, method_.reset()) {
      if (!method_)
        method_ = method_at(stage_);
      if (method_->factors) {
        method_->factors->apply(queue_.flushed(), column);
        return;
      }
      if (method_->is_usable && converges(*method_, b.whole, x.whole))
        break;
      if (stage_ == last_stage)
        throw convergence_error(failure_, last_end_);
    }
    assign(queue_.flushed(), column, x.whole);
    if (column.type != type_ && !std::isfinite(queue_.value_of(largest(element_abs(column)))))
      throw convergence_error("solve: the solution overflows", {false, 0, INFINITY});
  }

private:
  struct method {
    krylov_request how{};
    operator_pointer preconditioner = {};
    operator_pointer factors = {};
    bool is_usable = true;
  };

  static constexpr int last_stage = 3;

  method method_at(int stage) {
    const double tolerance = real_type(type_) == element_type::float64 ? 1e-10 : 1e-5;
    if (stage == 1)
      return {{}, nullptr, checked_factors(*a_, affordable), false};
    try {
      if (stage == 0)
        return {{is_hermitian_ ? krylov_kind::cg : krylov_kind::gmres, tolerance, 300, {}, 30},
                make_multigrid(a_, 1, nullptr)};
      if (stage == 2)
        return {{is_hermitian_ ? krylov_kind::cg : krylov_kind::bicgstab, tolerance, 5000},
                is_hermitian_ ? make_ichol(*a_) : make_ilu(*a_)};
    } catch (const singular_error&) {
      return {{}, nullptr, nullptr, false};
    }
    return {{is_hermitian_ ? krylov_kind::minres : krylov_kind::gmres, tolerance, 20000, {}, 30}};
  }

  /// Whether yᴴAx is the conjugate of xᴴAy for one pair, which takes no transpose.
  bool seems_hermitian() {
    const index rows = a_->pattern->size.rows;
    const handle both = queue_.computed(noise(type_, 2 * rows));
    const view x = part(both.whole, {0, rows}, {0, 1});
    const view y = part(both.whole, {rows, 2 * rows}, {0, 1});
    const handle image = queue_.computed(prod(*a_, x));
    const double gap =
        queue_.value_of(element_abs(inner_prod(y, image.whole) - inner_prod(prod(*a_, y), x)));
    return gap <= 1000 * epsilon_of(type_) * queue_.value_of(norm_2(image.whole));
  }

  /// A few large rows, as of a penalty, can make up all of ‖b‖. So each row is judged at its own
  /// scale, and x is corrected from those that are not yet solved. It is enough if rounding allows
  /// no better, while x still solves much of the system.
  bool converges(const method& tried, const view& b, const view& x) {
    constexpr int most_rounds = 8;
    const auto size_of = [&](const view& v) {
      return queue_.value_of(norm_2(or_zero(v / row_sizes_.whole)));
    };
    const double whole = size_of(b);
    const double rounding = 4 * epsilon_of(type_);
    const handle r = queue_.computed(b);
    const handle step = new_column(type_, x.size.rows);
    const linear_system system{*matrix_, tried.preconditioner.get(), r.whole, step.whole};
    queue_.set(x, filled(type_, x.size, 0));
    for (int round = 0; round < most_rounds; ++round) {
      queue_.set(step.whole, filled(type_, x.size, 0));
      const iteration_result result = run_krylov(queue_.flushed(), system, tried.how);
      last_end_ = result.end;
      failure_ = "solve: no method that it tried converged. The last was " +
                 failure_text(system, tried.how, result);
      if (!(result.end.residual <= 1e-4))
        return false;
      queue_.set(x, x + step.whole);
      queue_.set(r.whole, b - prod(*a_, x));
      const double floor = std::min(rounding * queue_.value_of(norm_2(x)), 1e-4 * whole);
      if (size_of(r.whole) <= std::max(10 * tried.how.tolerance.value() * whole, floor))
        return true;
      queue_.set(r.whole,
                 where(rounding * (row_sizes_.whole * element_abs(x)) < element_abs(r.whole),
                       r.whole, number_term(type_, 0)));
    }
    return false;
  }

  formula_queue queue_;
  element_type type_;
  sparse_pointer a_;
  operator_pointer matrix_;
  handle row_sizes_ = diagonal_of(queue_, *a_).row_magnitudes;
  bool is_hermitian_ = seems_hermitian();
  int stage_ = 0;
  std::optional<method> method_;
  convergence last_end_;
  std::string failure_;
};

} // namespace

void solve_sparse(const sparse_pointer& a, const target& b) {
  const view& columns = b.entries;
  check_square("solve", a->pattern->size, lsqr_advice);
  check_rows("solve", a->pattern->size, columns.size.rows);
  if (count_of(columns) == 0)
    return;
  run_options options = thread_options();
  options.switched = device(device_for(options, *columns.memory, b.owner->home));
  execution run(options, options.usual_device());
  const auto sides =
      static_cast<double>(columns.size.columns); // each of which would be an iteration of its own
  if (const operator_pointer factors =
          checked_factors(*a, {std::min(sides * cheap.entries, affordable.entries),
                               std::min(sides * cheap.operations, affordable.operations)})) {
    factors->apply(run, columns);
    return;
  }
  automatic_solver solver(run, *a, columns.type);
  for (index j = 0; j < columns.size.columns; ++j)
    solver.solve_in_place(part(columns, {0, columns.size.rows}, {j, j + 1}));
}

} // namespace tilia::detail
