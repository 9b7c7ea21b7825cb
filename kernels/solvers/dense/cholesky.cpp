#include "exec/plan/assign.hpp"
#include "exec/plan/gram.hpp"
#include "solvers/dense/factorizations.hpp"
#include "solvers/dense/gpu/tiles.hpp"
#include "solvers/dense/halving.hpp"
#include "solvers/dense/in_place_kernel.hpp"
#include "solvers/dense/on_host.hpp"
#include "solvers/dense/substitute.hpp"
#include "solvers/dense/widened.hpp"
#include "solvers/dense/working_target.hpp"

#include <tilia/error.hpp>

#include <fmt/core.h>

namespace tilia::detail {
namespace {

void factor_block_on_cpu(execution& run, const view& block) {
  in_place_kernel kernel(run, "cholesky_block", block);
  kernel.call().define("SIDE", cpu_block_side(block.type)).pass(block.size.rows);
  run.launch(kernel.ended({"solvers/dense/cpu/cholesky.cl"}, {1, 1}));
}

index panel_width(const execution& run, const view& a) {
  if (host_takes_panels(run, a))
    return host_panel_width;
  // Rows that are fewer than a tile's are not to be taken for a few right-hand sides.
  return run.on_cpu() ? cpu_block_side(a.type)
                      : largest_triangle(run.profile(), a.type, std::max<index>(a.size.rows, 64));
}

/// A copy of a lower triangle, in little more than half of a matrix.
class saved_triangle {
public:
  saved_triangle(const run_options& options, const view& a) : options_(&options) {
    for (const window& strip : lower_strips(a.size)) {
      strips_.emplace_back(sliced(a, strip), allocate_like(a, strip.size));
      node old = load_of(strips_.back().first);
      assign(options, strips_.back().second, old);
    }
  }

  void restore(const handle& owner) const {
    for (const auto& [place, copy] : strips_) {
      node old = load_of(copy.whole);
      assign(*options_, owner, place, old);
    }
  }

private:
  const run_options* options_;
  std::vector<std::pair<view, handle>> strips_;
};

} // namespace

void cholesky_on_device(execution& run, const view& a, const milestones& watched) {
  const index side = panel_width(run, a);
  const index size = a.size.rows;
  const auto leaf = [&](interval few) {
    watched.reach_step(few.first, size);
    const view panel = part(a, {few.first, size}, few);
    if (host_takes_panels(run, a)) {
      cholesky_on_host(panel);
    } else if (can_await_earlier_groups(run.profile())) {
      factor_by_tiles(run, panel);
    } else {
      (run.on_cpu() ? factor_block_on_cpu : factor_by_tiles)(run, part(a, few, few));
      substitute(run, {part(a, few, few), true}, {false, false},
                 transposed(part(a, {few.end, size}, few)));
    }
  };
  const auto update = [&](interval done, interval rest) {
    for (const window& strip : triangle_parts(run, {size - rest.first, rest.size()})) {
      const interval tall{rest.first + strip.first.rows, size};
      const interval top{tall.first, tall.first + strip.size.columns};
      const view trailing = with_structure(part(a, tall, top), triangle_from(false, 0));
      assign(run, trailing, trailing - prod(part(a, tall, done), herm(part(a, top, done))));
    }
  };
  by_halves({0, size}, {side, std::max<index>(side, 2048)}, leaf, update);
}

void factor_cholesky(const target& a, old_values on_failure) {
  check_system("cholesky", a.entries.size);
  working_target work("cholesky", a, elimination_work(a.entries.size) / 2);
  std::optional<saved_triangle> saved;
  if (on_failure == old_values::keep && work.entries().memory == a.entries.memory)
    saved.emplace(work.options(), a.entries);
  if (work.on_host())
    cholesky_on_host(work.entries());
  else
    work.run_watched([&](const milestones& watched) {
      cholesky_on_device(work.run(), work.entries(), watched);
    });

  node factor = load_of(work.entries());
  const std::vector<std::complex<double>> roots = diagonal_values(work.options(), factor);
  const auto bad =
      std::ranges::find_if(roots, [](std::complex<double> root) { return !(root.real() > 0); });
  if (bad == roots.end()) {
    work.deliver();
    return;
  }
  if (saved)
    saved->restore(*a.owner);
  const auto pivot = static_cast<std::size_t>(bad - roots.begin());
  throw singular_error(
      fmt::format("cholesky: pivot {} is {:g}, so the matrix is not positive definite; lu() needs "
                  "it only to be nonsingular",
                  pivot, bad->real()),
      pivot);
}

} // namespace tilia::detail
