#include "solvers/dense/exchange.hpp"
#include "solvers/dense/on_host.hpp"
#include "solvers/dense/panel.hpp"
#include "solvers/dense/substitute.hpp"
#include "solvers/dense/working_target.hpp"

namespace tilia::detail {
namespace {

pivots lu_on_device(execution& run, const view& a, bool pivoting) {
  const index steps = std::min(a.size.rows, a.size.columns);
  const auto exchanges = run.workspace(steps * 4);
  panel_runner panels(run, a.type);
  const auto leaf = [&](interval few) {
    panels.launch(
        "lu_panel", "solvers/dense/lu_panel.cl", part(a, {few.first, a.size.rows}, few), few.size(),
        [&](kernel_call& call) { call.pass(*exchanges).pass(few.first).pass(pivoting ? 1 : 0); });
    if (pivoting)
      queue_exchanges(run, a, *exchanges, few, few, panels.width());
  };
  const auto update = [&](interval done, interval rest) {
    const interval below{done.end, a.size.rows};
    substitute(run, part(a, done, done), {false, true}, part(a, done, rest));
    const view trailing = part(a, below, rest);
    assign(run, trailing, trailing - prod(part(a, below, done), part(a, done, rest)));
  };
  by_halves({0, steps}, {panels.width(), 2048}, leaf, update);
  update({0, steps}, {steps, a.size.columns});

  panels.check_waits();
  std::vector<std::uint32_t> rows(static_cast<std::size_t>(steps));
  run.device().read(*exchanges, 0, reinterpret_cast<std::byte*>(rows.data()), rows.size() * 4);
  return {rows.begin(), rows.end()};
}

pivots eliminate(const target& a, bool pivoting) {
  working_target work("lu", a, elimination_work(a.entries.size));
  pivots exchanges = work.on_host() ? lu_on_host(work.entries(), pivoting)
                                    : lu_on_device(work.run(), work.entries(), pivoting);
  work.deliver();
  return exchanges;
}

} // namespace

pivots factor_lu(const target& a) { return eliminate(a, true); }

void solve_by_lu(node& factors, const pivots& exchanges, const target& b) {
  const extent size = b.entries.size;
  check_system("solve", factors.values.size, size.rows);
  check_exchanges(exchanges, size.rows);
  working_target x("solve", b, substitution_work(size), &factors);
  const operand both = x.read(factors); // a copy, if they overlap b
  constexpr triangle lower{false, true};
  constexpr triangle upper{true, false};
  if (x.on_host()) {
    exchange_on_host(exchanges, x.entries(), false);
    substitute_on_host(both, lower, x.entries());
    substitute_on_host(both, upper, x.entries());
  } else {
    exchange_on_device(x.run(), exchanges, x.entries(), false);
    substitute(x.run(), both, lower, x.entries());
    substitute(x.run(), both, upper, x.entries());
  }
  x.deliver();
}

void factor_lu_unpivoted(const target& a) { eliminate(a, false); }

} // namespace tilia::detail
