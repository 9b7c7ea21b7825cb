#include "factor/halving.hpp"
#include "factor/on_host.hpp"
#include "factor/panel.hpp"
#include "factor/substitute.hpp"

#include <tilia/error.hpp>

#include <fmt/core.h>

#include <numeric>

namespace tilia::detail {
namespace {

void exchange_beside(const view& a, interval panel, index width, const buffer& exchanges) {
  in_place_kernel kernel("exchange_rows", a);
  const index span = kernel.on_cpu() ? 2048 / facts(a.type).bytes : 32;
  kernel.call().define("WIDTH", width).define("SPAN", span);
  kernel.call().pass(exchanges).pass(panel.first).pass(panel.size()).pass(a.size.columns);
  kernel.launch({"factor/exchange.cl"},
                {parts_in(a.size.columns, span),
                 kernel.on_cpu() ? 1 : streaming_threads(kernel.device().profile())});
}

pivots lu_on_device(const view& a, bool pivoting) {
  context& device = current_device().context();
  const index steps = std::min(a.size.rows, a.size.columns);
  const auto exchanges = device.workspace(steps * 4);
  panel_runner panels(a.type);
  const auto leaf = [&](interval few) {
    panels.run(
        "lu_panel", "factor/lu_panel.cl", part(a, {few.first, a.size.rows}, few), few.size(),
        [&](kernel_call& call) { call.pass(*exchanges).pass(few.first).pass(pivoting ? 1 : 0); });
    if (pivoting)
      exchange_beside(a, few, panels.width(), *exchanges);
  };
  const auto update = [&](interval done, interval rest) {
    const interval below{done.end, a.size.rows};
    substitute({part(a, done, done)}, {false, true}, part(a, done, rest));
    subtract_product(part(a, below, rest), {part(a, below, done)}, {part(a, done, rest)});
  };
  by_halves({0, steps}, {panels.width(), 2048}, leaf, update);
  update({0, steps}, {steps, a.size.columns});

  std::vector<std::uint32_t> rows(static_cast<std::size_t>(steps));
  device.read(*exchanges, 0, reinterpret_cast<std::byte*>(rows.data()), rows.size() * 4);
  return {rows.begin(), rows.end()};
}

pivots eliminate(const target& a, bool pivoting) {
  working_target work(a, elimination_work(a.entries.size));
  pivots exchanges = work.on_host() ? lu_on_host(work.entries(), pivoting)
                                    : lu_on_device(work.entries(), pivoting);
  work.deliver();
  return exchanges;
}

} // namespace

pivots factor_lu(const target& a) { return eliminate(a, true); }

void factor_lu_unpivoted(const target& a) { eliminate(a, false); }

void exchange_rows(const pivots& exchanges, const target& b, bool backwards) {
  const extent size = b.entries.size;
  const auto rows = static_cast<std::size_t>(size.rows);
  if (exchanges.size() != rows ||
      std::any_of(exchanges.begin(), exchanges.end(), [&](std::size_t row) { return row >= rows; }))
    throw shape_error(fmt::format("solve: these {} pivots are not those of a matrix with {} rows",
                                  exchanges.size(), rows));
  working_target work(b, static_cast<double>(count_of(size)));
  if (work.on_host()) {
    exchange_on_host(exchanges, work.entries(), backwards);
    return;
  }
  storage order(rows * sizeof(index));
  auto* const numbers = reinterpret_cast<index*>(order.write_on_host(old_values::discard));
  std::iota(numbers, numbers + rows, 0);
  exchange_on_host(exchanges, dense_view(&order, element_type::int64, {size.rows, 1}, false),
                   backwards);

  const view& entries = work.entries();
  const handle old = allocate_like(entries, size);
  copy_entries(old.whole, entries);
  in_place_kernel kernel("gather_rows", entries);
  constexpr index run = 4096;
  kernel.functions().operand("source", load_of(old.whole), entries.type);
  kernel.call()
      .define("RUN", run)
      .pass(order.bring_to(kernel.device()))
      .pass(size.rows)
      .pass(size.columns);
  const extent lines = runs_along_rows(entries) ? size : extent{size.columns, size.rows};
  kernel.launch({"factor/gather.cl"},
                {lines.rows * parts_in(lines.columns, run), kernel.on_cpu() ? 1 : 64});
  work.deliver();
}

} // namespace tilia::detail
