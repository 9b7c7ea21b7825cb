// The calls from users, and what they are told.
#include "solvers/iterative/iterate.hpp"

#include "exec/plan/host_choice.hpp"

#include <fmt/core.h>

#include <array>
#include <cmath>

namespace tilia::detail {
namespace {

struct method_facts {
  const char* name;
  const char* advice;
};

const method_facts& facts_of(krylov_kind kind) {
  static constexpr std::array<method_facts, 5> all{
      {{"cg", "cg needs a symmetric positive definite matrix and preconditioner; for others try "
              "minres or gmres"},
       {"minres", "minres needs a symmetric matrix and a positive definite preconditioner; for "
                  "others try gmres"},
       {"bicgstab", "gmres is safer"},
       {"gmres", "a longer restart may help"},
       {"lsqr", "scaling the columns to one length may help"}}};
  return all.at(static_cast<std::size_t>(kind));
}

void check_request(const linear_operator& a, extent b, extent x, const krylov_request& how,
                   const linear_operator* preconditioner) {
  const char* const name = facts_of(how.kind).name;
  if (how.kind != krylov_kind::lsqr)
    check_square(name, a.size(), lsqr_advice);
  check_rows(name, a.size(), b.rows);
  if (x.rows != a.size().columns)
    throw shape_error(fmt::format("{}: the matrix has {} columns, and x has {} entries", name,
                                  a.size().columns, x.rows));
  if (preconditioner != nullptr && preconditioner->size() != extent{x.rows, x.rows})
    throw shape_error(fmt::format("{}: the preconditioner is {}x{}, and x has {} entries", name,
                                  preconditioner->size().rows, preconditioner->size().columns,
                                  x.rows));
  if (!(how.tolerance.value_or(0) >= 0 && how.tolerance.value_or(0) < 1))
    throw error(fmt::format("{}: the tolerance is {}, and must be at least 0 and below 1", name,
                            how.tolerance.value_or(0)));
  if (how.kind == krylov_kind::gmres && how.restart == 0)
    throw error("gmres: the restart must be at least 1");
}

/// It works on copies, so b and x may be anywhere, and x is as it was if anything throws.
convergence iterate_on_copies(const linear_operator& a, node& b, const target& x,
                              const krylov_request& how, const linear_operator* preconditioner,
                              bool must_converge) {
  check_sized(b);
  check_request(a, b.values.size, x.entries.size, how, preconditioner);
  run_options options = thread_options();
  options.switched = device(device_for(options, *x.entries.memory, x.owner->home));
  const auto copy_of = [&](node& column) {
    handle made = new_column(x.entries.type, column.values.size.rows);
    assign(options, made, column);
    return made;
  };
  const handle own_b = copy_of(b);
  const handle own_x = copy_of(term(x.entries).root());
  execution run(options, options.usual_device());
  const linear_system system{a, preconditioner, own_b.whole, own_x.whole};
  const iteration_result result = run_krylov(run, system, how);
  if (must_converge && result.cause == ending::cancelled)
    throw cancelled_error(fmt::format("{} was cancelled after {} iterations",
                                      facts_of(how.kind).name, result.end.iterations));
  if (must_converge && !result.end.converged)
    throw convergence_error(failure_text(system, how, result), result.end);
  assign(options, *x.owner, x.entries, term(own_x.whole).root());
  return result.end;
}

} // namespace

double tolerance_of(const krylov_request& how, element_type type) {
  return how.tolerance.value_or(real_type(type) == element_type::float64 ? 1e-8 : 1e-4);
}

std::string method_name(const linear_system& system, krylov_kind kind) {
  return facts_of(kind).name +
         (system.preconditioner != nullptr ? " with " + system.preconditioner->name() : "");
}

std::string failure_text(const linear_system& system, const krylov_request& how,
                         const iteration_result& result) {
  const std::string name = method_name(system, how.kind);
  if (result.cause == ending::not_finite)
    return fmt::format("{}: after {} iterations the residual is not finite. Look for Inf or NaN in "
                       "the matrix and in b, and for a solution that overflows",
                       name, result.end.iterations);
  if (result.cause == ending::diverged)
    return fmt::format("{}: the residual grew without bound in {} iterations. If A is singular, b "
                       "may be outside its range: try lsqr. Also, {}",
                       name, result.end.iterations, facts_of(how.kind).advice);
  const bool is_exhausted = result.cause == ending::exhausted;
  const bool is_near_rounding =
      result.end.residual < (real_type(system.x.type) == element_type::float32 ? 3e-3 : 1e-6) &&
      !is_exhausted;
  const char* const remedy = system.preconditioner != nullptr
                                 ? "another preconditioner"
                                 : "a preconditioner such as amg(A) or ilu(A)";
  return fmt::format(
      "{}: {} {} iterations, with a relative residual of {:.2g} and a tolerance of {:.2g}. {}",
      name, is_exhausted ? "no convergence in" : "no more progress after", result.end.iterations,
      result.end.residual, tolerance_of(how, system.x.type),
      is_near_rounding
          ? fmt::format("Rounding may allow no less: try a larger tolerance{}",
                        real_type(system.x.type) == element_type::float32 ? ", or double" : "")
          : fmt::format("Try {}{}. Also, {}", is_exhausted ? "more iterations, or " : "", remedy,
                        facts_of(how.kind).advice));
}

convergence iterate(const linear_operator& a, node& b, const target& x, const krylov_request& how,
                    const linear_operator* preconditioner) {
  return iterate_on_copies(a, b, x, how, preconditioner, false);
}

void iterate_to_convergence(const linear_operator& a, node& b, const target& x,
                            const krylov_request& how, const linear_operator* preconditioner) {
  iterate_on_copies(a, b, x, how, preconditioner, true);
}

} // namespace tilia::detail
