#include "exec/plan/gram.hpp"
#include "runtime/work_groups.hpp"
#include "solvers/dense/halving.hpp"
#include "solvers/dense/in_place_kernel.hpp"
#include "solvers/dense/on_host.hpp"
#include "solvers/dense/substitute.hpp"
#include "solvers/dense/working_target.hpp"

#include <tilia/error.hpp>

#include <fmt/core.h>

namespace tilia::detail {
namespace {

void cholesky_on_device(const view& a) {
  const device_profile& device = current_device().context().profile();
  const index side = block_side(device, a.type);
  const index size = a.size.rows;
  const auto leaf = [&](interval few) {
    in_groups_that_fit([&] {
      in_place_kernel kernel("cholesky_block", part(a, few, few));
      kernel.call().define("SIDE", side).pass(few.size());
      kernel.launch({"solvers/dense/cholesky.cl"},
                    {1, kernel.on_cpu() ? 1 : streaming_threads(device)});
    });
    substitute({part(a, few, few), true}, {false, false},
               transposed(part(a, {few.end, size}, few)));
  };
  const auto update = [&](interval done, interval rest) {
    for (const window& strip : lower_strips({size - rest.first, rest.size()})) {
      const interval tall{rest.first + strip.first.rows, size};
      const interval top{tall.first, tall.first + strip.size.columns};
      subtract_product(part(a, tall, top), {part(a, tall, done)}, adjoint({part(a, top, done)}),
                       lower_mask(strip.size));
    }
  };
  by_halves({0, size}, {side, 2048}, leaf, update);
}

/// A copy of a lower triangle, in little more than half of a matrix.
class saved_triangle {
public:
  explicit saved_triangle(const view& a) {
    for (const window& strip : lower_strips(a.size)) {
      strips_.emplace_back(sliced(a, strip), allocate_like(a, strip.size));
      node old = load_of(strips_.back().first);
      assign(strips_.back().second, old);
    }
  }

  void restore(const handle& owner) const {
    for (const auto& [place, copy] : strips_) {
      node old = load_of(copy.whole);
      assign(owner, place, old);
    }
  }

private:
  std::vector<std::pair<view, handle>> strips_;
};

} // namespace

void factor_cholesky(const target& a, old_values on_failure) {
  check_system("cholesky", a.entries.size);
  working_target work("cholesky", a, elimination_work(a.entries.size) / 2);
  std::optional<saved_triangle> saved;
  if (on_failure == old_values::keep && work.entries().memory == a.entries.memory)
    saved.emplace(a.entries);
  if (work.on_host())
    cholesky_on_host(work.entries());
  else
    cholesky_on_device(work.entries());

  node factor = load_of(work.entries());
  const std::vector<std::complex<double>> roots = diagonal_values(factor);
  const auto bad = std::find_if(roots.begin(), roots.end(),
                                [](std::complex<double> root) { return !(root.real() > 0); });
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
