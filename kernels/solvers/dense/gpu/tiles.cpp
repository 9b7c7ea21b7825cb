#include "solvers/dense/gpu/tiles.hpp"

#include "codegen/emitter.hpp"
#include "ir/overlap.hpp"
#include "runtime/rounding.hpp"

#include <algorithm>
#include <bit>
#include <utility>

namespace tilia::detail {
namespace {

/// Up to so many right-hand sides are solved for one by one.
index most_single_columns(const device_profile& device) {
  return can_await_earlier_groups(device) ? 8 : 16;
}

/// A tile of 64 takes 256 work-items. Other cards than NVIDIA's may allow a built kernel fewer.
index tile_side(const device_profile& device, element_type type) {
  const index bytes = facts(type).bytes;
  if (can_await_earlier_groups(device) && bytes < 16)
    return 64;
  return std::cmp_less_equal(1700 * bytes, device.limits.local_memory) ? 32 : 16;
}

kernel_call& pass_strided(kernel_call& call, const execution& run, const operand& a) {
  const view& v = a.entries;
  return call.pass(v.memory->bring_to(run))
      .pass(std::array<index, 4>{v.offset, v.row_stride, v.column_stride, a.conjugated ? 1 : 0})
      .count_bytes(bytes_of(v));
}

/// A call that solves for `x` with the lower triangle of `t`. Its groups share `shared_bytes` of
/// zeros, if there are any.
kernel_call call_for(execution& run, const std::string& name, const view& x, const operand& t,
                     index shared_bytes) {
  const index side = tile_side(run.profile(), x.type);
  kernel_call call(name);
  call.define("SIDE", side)
      .define("THREADS", side * side / 16)
      .define("WAIT", can_await_earlier_groups(run.profile()) ? 1 : 0)
      .define("WIDTH", 16 / facts(real_type(x.type)).bytes);
  define_arithmetic(call, run.profile(), x.type);
  call.include("ops/arithmetic.cl")
      .include("solvers/dense/messages.cl")
      .include("solvers/dense/gpu/divisor.cl")
      .include("solvers/dense/gpu/tiles.cl")
      .include(joined("solvers/dense/gpu/", name, ".cl"))
      .writes({x.memory, bytes_spanned(x)});
  pass_strided(call, run, {x});
  pass_strided(call, run, t);
  if (shared_bytes != 0) {
    const auto shared = run.workspace(shared_bytes);
    run.fill_with_zeros(shared, static_cast<std::size_t>(shared_bytes));
    call.pass(shared);
  } else {
    call.pass(x.memory->bring_to(run));
  }
  return call.pass(x.size.rows).pass(x.size.columns);
}

void solve_columns(execution& run, const operand& t, bool unit, const view& x) {
  const index side = tile_side(run.profile(), x.type);
  const bool waits = can_await_earlier_groups(run.profile());
  const index tasks = x.size.columns * (waits ? parts_in(x.size.rows, side) : 1);
  const index mail_bytes = waits ? 8 + tasks * side * 2 * facts(x.type).bytes : 0;
  run.launch(call_for(run, "solve_columns", x, t, mail_bytes)
                 .pass(unit ? 1 : 0)
                 .over({tasks, side * side / 16}));
}

void solve_tiles(execution& run, const operand& t, bool unit, const view& x, bool factors) {
  const index side = tile_side(run.profile(), x.type);
  const extent tiles{parts_in(x.size.rows, side), parts_in(x.size.columns, side)};
  const bool in_order = can_await_earlier_groups(run.profile()) && (tiles.columns > 1 || factors);
  const auto operations = static_cast<double>(count_of(x.size) * x.size.columns);
  run.launch(call_for(run, "solve_tiles", x, t, in_order ? 4 * (1 + tiles.rows) : 0)
                 .pass(unit ? 1 : 0)
                 .pass(factors ? 1 : 0)
                 .over({count_of(tiles), side * side / 16, operations}));
}

} // namespace

index largest_triangle(const device_profile& device, element_type type, index sides) {
  if (!can_await_earlier_groups(device))
    return sides <= most_single_columns(device) ? 512 : tile_side(device, type);
  // Beyond this, the products in the kernel would take longer than its chain of tiles, and the
  // tensor cores would do them faster.
  const index bytes = facts(type).bytes;
  const index most =
      (index{96} << 10) * static_cast<index>(device.limits.compute_units) / bytes / sides;
  return static_cast<index>(std::bit_floor(static_cast<std::size_t>(std::max(most, 2048 / bytes))));
}

void substitute_by_tiles(execution& run, const operand& a, triangle part, const view& b) {
  const index last = b.size.rows - 1;
  const operand t = part.upper ? sliced(a, {a.entries.size, {last, last}, {-1, 0}, {0, -1}}) : a;
  const view x = part.upper ? sliced(b, {b.size, {last, 0}, {-1, 0}}) : b;
  if (b.size.columns <= most_single_columns(run.profile()))
    solve_columns(run, t, part.unit, x);
  else
    solve_tiles(run, t, part.unit, transposed(x), false);
}

void factor_by_tiles(execution& run, const view& panel) {
  const index width = panel.size.columns;
  solve_tiles(run, {sliced(panel, {{width, width}, {}}), true}, false, panel, true);
}

} // namespace tilia::detail
