#include "solvers/dense/exchange.hpp"
#include "solvers/dense/on_host.hpp"
#include "solvers/dense/panel.hpp"
#include "solvers/dense/substitute.hpp"
#include "solvers/dense/working_target.hpp"

namespace tilia::detail {
namespace {

/// `leaf(few)` factors so many columns, and makes their exchanges in all the others.
template <class Leaf>
void eliminate_by_halves(execution& run, const view& a, index width, const milestones& watched,
                         const Leaf& leaf) {
  const index steps = std::min(a.size.rows, a.size.columns);
  const auto update = [&](interval done, interval rest) {
    watched.reach_step(done.first, std::max<index>(steps, 1));
    const interval below{done.end, a.size.rows};
    substitute(run, {part(a, done, done)}, {false, true}, part(a, done, rest));
    const view trailing = part(a, below, rest);
    assign(run, trailing, trailing - prod(part(a, below, done), part(a, done, rest)));
  };
  // While a GPU's cache holds the whole matrix, thin updates cost less than larger triangular
  // solves.
  const bool is_small = !run.on_cpu() && bytes_of(a) <= 24UZ << 20;
  by_halves({0, steps}, {width, is_small ? width : 2048}, leaf, update);
  update({0, steps}, {steps, a.size.columns});
}

pivots lu_with_host_panels(execution& run, const view& a, bool pivoting,
                           const milestones& watched) {
  pivots all;
  eliminate_by_halves(run, a, host_panel_width, watched, [&](interval few) {
    const interval rows{few.first, a.size.rows};
    const pivots exchanges = lu_on_host(part(a, rows, few), pivoting);
    exchange_on_host(exchanges, part(a, rows, {0, few.first}), false);
    exchange_on_host(exchanges, part(a, rows, {few.end, a.size.columns}), false);
    for (const std::size_t row : exchanges)
      all.push_back(row + static_cast<std::size_t>(few.first));
  });
  return all;
}

permutation lu_on_device(execution& run, const view& a, bool pivoting, const milestones& watched) {
  if (host_takes_panels(run, a))
    return lu_with_host_panels(run, a, pivoting, watched);
  const index steps = std::min(a.size.rows, a.size.columns);
  const auto exchanges =
      std::make_shared<storage>(static_cast<std::size_t>(steps) * sizeof(std::uint32_t));
  const auto offsets =
      a.size.rows == a.size.columns
          ? std::make_shared<storage>(static_cast<std::size_t>(steps) * sizeof(index))
          : nullptr;
  const std::array in_use{exchanges->bring_to(run, old_values::discard),
                          offsets ? offsets->bring_to(run) : nullptr};
  panel_runner panels(run, a.type);
  const auto leaf = [&](interval few) {
    panels.launch({"lu_panel", "solvers/dense/lu_panel.cl", "solvers/dense/gpu/lu_panel.cl"},
                  part(a, {few.first, a.size.rows}, few), few.size(), [&](kernel_call& call) {
                    call.pass(in_use[0]).writes(*exchanges).pass(few.first).pass(pivoting ? 1 : 0);
                  });
    if (pivoting)
      queue_exchanges(run, a, {*in_use[0], few, panels.width(), offsets.get()}, few);
  };
  eliminate_by_halves(run, a, panels.width(), watched, leaf);
  panels.check_waits();
  return {exchanges, offsets};
}

permutation eliminate(const target& a, bool pivoting) {
  working_target work("lu", a, elimination_work(a.entries.size));
  permutation exchanges;
  if (work.on_host())
    exchanges = lu_on_host(work.entries(), pivoting);
  else
    work.run_watched([&](const milestones& watched) {
      exchanges = lu_on_device(work.run(), work.entries(), pivoting, watched);
    });
  work.deliver();
  return exchanges;
}

} // namespace

permutation factor_lu(const target& a) { return eliminate(a, true); }

void solve_by_lu(node& factors, const permutation& rows, const target& b) {
  const extent size = b.entries.size;
  check_system("solve", factors.values.size, size.rows);
  if (rows.offsets() == nullptr)
    check_exchanges(rows.exchanges(), size.rows);
  working_target x("solve", b, substitution_work(size), &factors);
  const operand both = x.read(factors); // a copy, if they overlap b
  constexpr triangle lower{false, true};
  constexpr triangle upper{true, false};
  if (x.on_host()) {
    exchange_on_host(rows.exchanges(), x.entries(), false);
    substitute_on_host(both, lower, x.entries());
    substitute_on_host(both, upper, x.entries());
  } else {
    if (works_beside_host(x.run(), *x.entries().memory))
      exchange_on_host(rows.exchanges(), x.entries(), false);
    else if (rows.offsets() != nullptr)
      gather_rows(x.run(), *rows.offsets(), x.entries());
    else
      exchange_on_device(x.run(), rows.exchanges(), x.entries(), false);
    substitute(x.run(), both, lower, x.entries());
    substitute(x.run(), both, upper, x.entries());
  }
  x.deliver();
}

void factor_lu_unpivoted(const target& a) { eliminate(a, false); }

} // namespace tilia::detail
