// A few eigenpairs from one end, by Knyazev's LOBPCG. Each step takes the best vectors in the span
// of the last ones X, their last changes P, and their preconditioned residuals W. That basis is
// kept orthonormal, as Duersch, Shao, Yang and Gu advise.
#include "solvers/iterative/krylov_method.hpp"
#include "solvers/spectral/eigh.hpp"
#include "solvers/spectral/svd.hpp"

#include <fmt/core.h>

#include <cmath>

namespace tilia::detail {
namespace {

/// Replaces columns by their products with a Hermitian matrix.
using block_map = std::function<void(const view& columns)>;

struct hermitian_problem {
  const char* function;
  element_type type;
  index order;
  block_map multiply;
  const linear_operator* preconditioner = nullptr;
};

decomposition pairs_of_small(execution& run, const term& nearly_hermitian) {
  const handle own = computed(run, nearly_hermitian);
  return decompose_hermitian(
      run,
      finite_operand("eigh", run, own.whole.type, (0.5 * (own.whole + herm(own.whole))).root()),
      wanted::vectors);
}

/// Nearly orthonormal columns with the same span, less what is lost in rounding. A second call
/// makes them fully so.
handle orthonormal_span(execution& run, const view& columns) {
  if (columns.size.columns == 0)
    return computed(run, columns);
  const handle lengths = computed(run, column_norms(columns));
  const term one = number_term(lengths.whole.type, 1);
  const handle unit = computed(run, scaled_columns(columns, or_zero(one / lengths.whole)));
  const decomposition gram = pairs_of_small(run, prod(herm(unit.whole), unit.whole));
  const std::vector<double> values = real_entries(run, gram.values.whole);
  const interval kept{
      std::ranges::upper_bound(values, 32 * epsilon_of(columns.type) * values.back()) -
          values.begin(),
      std::ssize(values)};
  const handle factors =
      computed(run, scaled_columns(columns_of(gram.left.whole, kept),
                                   one / element_sqrt(rows_of(gram.values.whole, kept))));
  return computed(run, prod(unit.whole, factors.whole));
}

handle side_by_side(execution& run, const view& left, const view& right) {
  const index first = left.size.columns;
  handle both = allocate(left.type, {left.size.rows, first + right.size.columns}, false);
  set_part(run, both, columns_of(both.whole, {0, first}), left);
  set_part(run, both, columns_of(both.whole, {first, both.whole.size.columns}), right);
  return both;
}

/// A few more than are wanted make the last of those converge sooner.
index block_size_for(index count) { return count + std::max<index>(2, count / 4); }

/// It finds the smallest. For the largest it takes −A.
class block_iteration {
public:
  block_iteration(execution& run, const hermitian_problem& problem, const extreme_request& how)
      : run_(run), problem_(problem), how_(how), count_(static_cast<index>(how.count)),
        block_(block_size_for(count_)) {
    const index order = problem.order;
    basis_ = computed(run, sliced(noise(problem.type, order * block_),
                                  {{order, block_}, {}, {1, 0}, {order, 0}}));
    for (int pass = 0; pass < 2; ++pass)
      basis_ = orthonormal_span(run, basis_.whole);
    image_ = image_of(basis_.whole);
    const handle projected = computed(run, prod(herm(basis_.whole), image_.whole));
    norm_ = largest_entry(run, column_norms(image_.whole));
    if (largest_entry(run, projected.whole - herm(projected.whole)) >
        std::sqrt(epsilon_of(problem.type) / static_cast<double>(order)) * norm_)
      throw error(fmt::format("{}: the matrix is not symmetric or Hermitian", problem.function));
  }

  decomposition converged_pairs() {
    constexpr std::size_t refresh_period = 16;
    const double tolerance =
        how_.tolerance.value_or(real_type(problem_.type) == element_type::float64 ? 1e-8 : 1e-4);
    for (std::size_t iteration = 0;; ++iteration) {
      take_best_vectors();
      // Convergence counts only with a true product.
      const bool seems_done = residual() <= std::max(tolerance, floor());
      if (seems_done || iteration % refresh_period == 0)
        refresh();
      const double error = residual();
      if (how_.callback && !how_.callback(iteration, error))
        throw cancelled_error(
            fmt::format("{} was cancelled after {} iterations", problem_.function, iteration));
      if (seems_done && error <= std::max(tolerance, 2 * floor()))
        return wanted_pairs();
      if (iteration == how_.max_iterations)
        throw convergence_error(
            fmt::format("{}: no convergence in {} iterations, with a relative residual of {:.2g} "
                        "and a tolerance of {:.2g}. Try more "
                        "iterations, or for the smallest of a positive definite matrix a "
                        "preconditioner such as amg(A)",
                        problem_.function, iteration, error, tolerance),
            {false, iteration, error});
      extend_basis();
    }
  }

private:
  handle image_of(const view& columns) const {
    handle image = computed(run_, (how_.is_largest ? -1. : 1.) * columns);
    if (columns.size.columns != 0)
      problem_.multiply(image.whole);
    return image;
  }

  /// Leaves [X P] as the basis. P spans what X has gained from outside the old X.
  void take_best_vectors() {
    const decomposition ritz = pairs_of_small(run_, prod(herm(basis_.whole), image_.whole));
    const view& vectors = ritz.left.whole;
    const interval best{0, block_};
    const interval rest{block_, vectors.size.columns};
    values_ = computed(run_, rows_of(ritz.values.whole, best));
    norm_ = std::max(norm_, largest_entry(run_, ritz.values.whole));
    handle gains = computed(run_, herm(part(vectors, best, rest)));
    handle factors = computed(run_, columns_of(vectors, best));
    if (rest.size() != 0) {
      gains = orthonormal_span(run_, orthonormal_span(run_, gains.whole).whole);
      factors = side_by_side(run_, factors.whole,
                             computed(run_, prod(columns_of(vectors, rest), gains.whole)).whole);
    }
    basis_ = computed(run_, prod(basis_.whole, factors.whole));
    image_ = computed(run_, prod(image_.whole, factors.whole));
    find_residuals();
  }

  void find_residuals() {
    const interval best{0, block_};
    residuals_ = computed(run_, columns_of(image_.whole, best) -
                                    scaled_columns(columns_of(basis_.whole, best), values_.whole));
    error_ = largest_entry(run_, column_norms(columns_of(residuals_.whole, {0, count_})));
    size_ = std::max(largest_entry(run_, rows_of(values_.whole, {0, count_})),
                     epsilon_of(problem_.type) * norm_);
  }

  /// These are beside the largest wanted value. Rounding sets the floor.
  double residual() const { return error_ != 0 ? error_ / size_ : 0; }
  double floor() const { return size_ != 0 ? 8 * epsilon_of(problem_.type) * norm_ / size_ : 0; }

  /// Undoes the drift of the basis from orthonormality, by a step of Newton's, and that of its
  /// image.
  void refresh() {
    const handle gram = computed(run_, prod(herm(basis_.whole), basis_.whole));
    basis_ = computed(
        run_,
        basis_.whole -
            prod(basis_.whole, 0.5 * (gram.whole - identity_term(problem_.type, gram.whole.size))));
    image_ = image_of(basis_.whole);
    find_residuals();
  }

  void extend_basis() {
    handle w = computed(
        run_, scaled_columns(residuals_.whole,
                             or_zero(number_term(values_.whole.type, 1) /
                                     computed(run_, column_norms(residuals_.whole)).whole)));
    if (problem_.preconditioner != nullptr)
      problem_.preconditioner->apply(run_, w.whole);
    for (int pass = 0; pass < 2; ++pass) {
      const handle overlaps = computed(run_, prod(herm(basis_.whole), w.whole));
      w = orthonormal_span(run_,
                           computed(run_, w.whole - prod(basis_.whole, overlaps.whole)).whole);
    }
    image_ = side_by_side(run_, image_.whole, image_of(w.whole).whole);
    basis_ = side_by_side(run_, basis_.whole, w.whole);
  }

  decomposition wanted_pairs() const {
    const index first = how_.is_largest ? count_ - 1 : 0;
    const index step = how_.is_largest ? -1 : 1;
    return {
        computed(run_, static_cast<double>(step) *
                           sliced(values_.whole, {{count_, 1}, {first, 0}, {step, 0}})),
        computed(run_,
                 sliced(basis_.whole, {{problem_.order, count_}, {0, first}, {1, 0}, {0, step}}),
                 layout::row_major)};
  }

  execution& run_;
  const hermitian_problem& problem_;
  const extreme_request& how_;
  index count_, block_;
  handle basis_, image_, values_, residuals_;
  /// A lower bound on ‖A‖₂; and the largest wanted residual and value.
  double norm_ = 0, error_ = 0, size_ = 0;
};

void check_extremes(const hermitian_problem& problem, const extreme_request& how) {
  if (std::cmp_greater(how.count, problem.order))
    throw shape_error(fmt::format("{}: {} values are wanted, and the matrix has {}",
                                  problem.function, how.count, problem.order));
  if (const linear_operator* m = problem.preconditioner;
      m != nullptr && m->size() != extent{problem.order, problem.order})
    throw shape_error(fmt::format("{}: the preconditioner is {}x{}, and the matrix has {} rows",
                                  problem.function, m->size().rows, m->size().columns,
                                  problem.order));
  if (!(how.tolerance.value_or(0) >= 0 && how.tolerance.value_or(0) < 1))
    throw error(fmt::format("{}: the tolerance must be at least 0 and below 1", problem.function));
}

decomposition picked_from_all(execution& run, const scaled_matrix& a, const extreme_request& how) {
  const index order = a.entries.whole.size.rows;
  const index first = how.is_largest ? order - static_cast<index>(how.count) : 0;
  const interval picked{first, first + static_cast<index>(how.count)};
  const decomposition all = decompose_hermitian(run, a, wanted::vectors);
  return {computed(run, rows_of(all.values.whole, picked)),
          computed(run, columns_of(all.left.whole, picked), layout::row_major)};
}

/// Where the basis would be much of the whole space, the matrix is formed.
decomposition extremes_of(execution& run, const hermitian_problem& problem,
                          const extreme_request& how) {
  check_extremes(problem, how);
  if (how.count == 0)
    return {allocate(real_type(problem.type), {0, 1}), allocate(problem.type, {problem.order, 0})};
  if (problem.order > std::max<index>(128, 6 * block_size_for(static_cast<index>(how.count))))
    return block_iteration(run, problem, how).converged_pairs();
  const handle whole = computed(run, identity_term(problem.type, {problem.order, problem.order}));
  problem.multiply(whole.whole);
  return picked_from_all(
      run, hermitian_operand(problem.function, run, problem.type, term(whole.whole).root()), how);
}

} // namespace

decomposition extreme_eigenpairs(element_type type, const linear_operator& a,
                                 const extreme_request& how,
                                 const linear_operator* preconditioner) {
  check_square("eigh", a.size());
  spectral_call call;
  return extremes_of(call.run(),
                     {"eigh", type, a.size().rows,
                      [&](const view& columns) { a.apply(call.run(), columns); }, preconditioner},
                     how);
}

// All the pairs of a dense matrix cost about as much as a few hundred iterations.
decomposition extreme_eigenpairs(element_type type, node& a, const extreme_request& how,
                                 const linear_operator* preconditioner) {
  spectral_call call;
  execution& run = call.run();
  const scaled_matrix given = hermitian_operand("eigh", run, type, a);
  const view& entries = given.entries.whole;
  const hermitian_problem problem{
      "eigh", type, entries.size.rows,
      [&](const view& columns) { assign(run, columns, prod(entries, columns)); }, preconditioner};
  check_extremes(problem, how);
  extreme_request brief = how;
  brief.max_iterations =
      std::min(how.max_iterations, static_cast<std::size_t>(problem.order) / (2 * how.count + 16));
  if (problem.order < 500)
    return picked_from_all(run, given, how);
  try {
    decomposition found = extremes_of(run, problem, brief);
    found.values = computed(run, given.scale * found.values.whole);
    return found;
  } catch (const convergence_error&) {
    return picked_from_all(run, given, how);
  }
}

// The vectors of the shorter side are those of the Gram matrix. The decomposition of A times them
// gives the rest.
decomposition largest_triplets(element_type type, const linear_operator& a,
                               const extreme_request& how) {
  spectral_call call;
  execution& run = call.run();
  formula_queue queue(run);
  const bool is_wide = a.size().rows < a.size().columns;
  const linear_map forward = is_wide ? a.adjoint_on(queue, type) : a.on(queue, type);
  const linear_map backward = is_wide ? a.on(queue, type) : a.adjoint_on(queue, type);
  const index order = std::min(a.size().rows, a.size().columns);
  const double scale =
      finite_operand("svd", run, type, forward(computed(run, noise(type, order)).whole).root())
          .scale;
  const block_map by_gram = [&](const view& columns) {
    assign(run, columns, 1 / scale * backward(computed(run, 1 / scale * forward(columns)).whole));
  };
  const handle span = extremes_of(run, {"svd", type, order, by_gram}, how).left;
  decomposition found = decompose_general(
      run, finite_operand("svd", run, type, forward(span.whole).root()), wanted::vectors);
  found.right = computed(run, prod(span.whole, found.right.whole), layout::row_major);
  if (is_wide)
    std::swap(found.left, found.right);
  return found;
}

} // namespace tilia::detail
