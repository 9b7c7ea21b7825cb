#include "solvers/batched/on_device.hpp"

#include "codegen/emitter.hpp"
#include "ops/sizing.hpp"
#include "runtime/rounding.hpp"
#include "solvers/batched/cores.hpp"
#include "solvers/batched/doubt.hpp"

#include <fmt/core.h>

#include <algorithm>

namespace tilia::detail {
namespace {

// What a work-item's registers can spare for its rows, and for their right-hand sides.
constexpr index most_row_bytes = 640;
constexpr index most_side_bytes = 256;

/// The work of one output, as the kernels see it.
struct member_systems {
  element_type type;
  index order;
  /// Of the right-hand side, if there is one, and how many of those a task takes.
  index columns;
  index sides;
  bool gives_column;

  index bytes() const { return facts(type).bytes; }
  double multiplications_in(index tasks) const {
    return static_cast<double>(tasks * order * order * (order + sides));
  }
};

member_systems systems_of(const output& work) {
  const element_type type = work.core->operand_type;
  const index width = work.destination.size.columns;
  const index columns = work.core->is(op::solutions) ? width : 0;
  return {type, depth_of(*work.core), columns,
          std::clamp<index>(columns, 1, most_side_bytes / facts(type).bytes), width == 1};
}

/// How a kernel finds the column of a step in its rows. See team.cl.
enum class row_access { unrolled, rotating, indexed };

struct team_layout {
  index team;
  index teams_in_group;
  index vector_bytes;
  row_access access;
  index team_bytes = 0;
};

team_layout team_on_cpu(const member_systems& systems) {
  return {1, 1, 64, systems.order <= 8 ? row_access::unrolled : row_access::indexed};
}

team_layout team_on_gpu(const device_profile& device, const member_systems& systems,
                        index most_threads) {
  const index order = systems.order;
  const index row_bytes = order * systems.bytes();
  const index threads = std::min<index>(most_threads, 128);
  const index vector_bytes = std::max<index>(16, 2 * systems.bytes());
  // One work-item can hold a tiny member, but would be slow to store a matrix for it.
  if (row_bytes <= 24 && systems.gives_column)
    return {1, threads, vector_bytes, row_access::unrolled};
  const index rows_each = parts_in(order, most_threads);
  const index team = parts_in(order, rows_each);
  // For each row a chunk of the turning place and three entries; two lots of sides; and padding.
  const index team_bytes = order * (vector_bytes + 3 * systems.bytes()) +
                           2 * systems.sides * systems.bytes() + 8 * vector_bytes;
  const index room = static_cast<index>(device.limits.local_memory) / team_bytes;
  const row_access of_long_rows =
      rows_each * row_bytes <= most_row_bytes ? row_access::rotating : row_access::indexed;
  return {team, std::max<index>(std::min(threads / team, room), 1), vector_bytes,
          order <= 32 ? row_access::unrolled : of_long_rows, team_bytes};
}

void define_layout(kernel_call& call, const member_systems& systems, const team_layout& layout) {
  const index parts = parts_of(systems.type);
  const index widest = layout.vector_bytes * parts / systems.bytes();
  call.define("SIDES", systems.sides)
      .define("WIDTH", vector_width_for(systems.order * parts, widest))
      .define("SIDE_WIDTH", vector_width_for(systems.sides * parts, widest))
      .define("TEAM", layout.team)
      .define("THREADS", layout.team * layout.teams_in_group)
      .define("TEAM_BYTES", layout.team_bytes)
      .define("UNROLLED", layout.access == row_access::unrolled ? 1 : 0)
      .define("ROTATES", layout.access == row_access::rotating ? 1 : 0);
}

/// The tasks of one launch.
struct task_run {
  index first;
  index count;
};

/// A call with its arguments, and with all that does not depend on how the work is shared.
kernel_call members_call(const char* name, const execution& run, const output& work,
                         task_run tasks) {
  const node& core = *work.core;
  const member_systems systems = systems_of(work);
  const auto literal = [](double x) { return fmt::format("{:a}f", static_cast<float>(x)); };
  kernel_call call(name);
  call.define("ORDER", systems.order)
      .define("COLUMNS", systems.columns)
      .define("ALONG_ROWS", runs_along_rows(core.left()) ? 1 : 0)
      .define("PROBE_LIMIT", literal(probe_limit(systems.order, systems.type)))
      .define("GROWTH_LIMIT", literal(growth_limit(systems.order)))
      .define("SYMMETRY_TOLERANCE", literal(symmetry_tolerance(systems.type)))
      .pass(tasks.first)
      .pass(tasks.first + tasks.count);
  emitter functions(run);
  if (run.on_cpu())
    functions.pack_coefficients();
  functions.store(work);
  functions.operand("a_operand", core.left(), systems.type);
  if (systems.columns != 0)
    functions.operand("b_operand", core.right(), systems.type);
  functions.add_to(call);
  define_numbers(call, systems.type);
  call.include("solvers/batched/exponents.cl");
  return call;
}

launch_size size_on_cpu(const execution& run, const member_systems& systems, task_run tasks) {
  constexpr double slowdown = 16; // beside the multiplications of a large product
  const double work = systems.multiplications_in(tasks.count);
  return {std::min(cores_for(run, slowdown * work), tasks.count), 1, work};
}

/// A vector of larger members would not stay in cache.
bool suits_interleaving(const execution& run, const member_systems& systems) {
  return run.on_cpu() && parts_of(systems.type) == 1 && systems.order <= 64 &&
         systems.columns == systems.sides;
}

void launch_interleaved(execution& run, const output& work, task_run tasks) {
  const member_systems systems = systems_of(work);
  kernel_call call = members_call("solve_interleaved", run, work, tasks);
  call.define("WIDTH", static_cast<index>(run.profile().vector_bytes) / systems.bytes())
      .include("solvers/batched/interleaved.cl");
  run.launch(call.over(size_on_cpu(run, systems, tasks)));
}

void launch_teams(execution& run, const output& work, task_run tasks) {
  const member_systems systems = systems_of(work);
  const bool is_cholesky = work.core->is(op::cholesky_factors);
  run.launch_streaming([&](index most_threads) {
    const team_layout layout =
        run.on_cpu() ? team_on_cpu(systems) : team_on_gpu(run.profile(), systems, most_threads);
    kernel_call call =
        members_call(is_cholesky ? "cholesky_members" : "lu_members", run, work, tasks);
    define_layout(call, systems, layout);
    call.include("ops/arithmetic.cl")
        .include("solvers/batched/team.cl")
        .include(is_cholesky ? "solvers/batched/cholesky.cl" : "solvers/batched/lu.cl")
        .include("solvers/batched/tasks.cl");
    call.over(run.on_cpu() ? size_on_cpu(run, systems, tasks)
                           : launch_size{parts_in(tasks.count, layout.teams_in_group),
                                         layout.team * layout.teams_in_group,
                                         systems.multiplications_in(tasks.count)});
    return call;
  });
}

} // namespace

void factor_members(execution& run, const output& work) {
  const member_systems systems = systems_of(work);
  const index tasks =
      work.destination.batch.count * std::max<index>(parts_in(systems.columns, systems.sides), 1);
  // Desktop drivers reset a GPU whose kernel takes seconds.
  const index length =
      static_cast<index>(0x1p29 / systems.multiplications_in(1)) * run.compute_units();
  const auto launch = suits_interleaving(run, systems) ? launch_interleaved : launch_teams;
  for (index first = 0; first < tasks; first += length)
    launch(run, work, {first, std::min(length, tasks - first)});
}

} // namespace tilia::detail
