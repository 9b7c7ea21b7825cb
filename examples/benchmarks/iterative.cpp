// Times iterations of the Krylov methods, and whole solves by CG with multigrid. peers/hypre.cpp is
// the peer of those. Arguments choose the cases whose titles contain them.
#include "diffusion.hpp"
#include "peers/krylov_peer.hpp"
#include "timing.hpp"

#include <fmt/core.h>
#include <tilia/tilia.hpp>

#include <optional>
#include <stdexcept>

namespace benchmarks {
namespace {

using column = tilia::vector<double>;

tilia::sparse_matrix<double> matrix_of(const sparse_job<double>& job) {
  const auto n = static_cast<std::size_t>(job.order());
  return {n, n, job.row_starts, job.columns, job.values};
}

template <class Method>
void time_iterations(const char* name, krylov kind, int side,
                     medium coefficients = medium::varying) {
  constexpr int iterations = 4 * gmres_restart;
  const std::string title =
      fmt::format("{}, {} iterations, {} {}³", name, iterations, name_of(coefficients), side);
  if (!wanted(title))
    return;
  const sparse_job<double> job = diffusion_rows(side, coefficients, 0, side * side * side);
  const tilia::sparse_matrix<double> a = matrix_of(job);
  const column b(a.size1(), 1);
  std::vector contenders{finished("Tilia", [&] {
    column x(a.size1());
    if (iterate(a, b, x, Method{0, iterations}).iterations != iterations)
      throw std::runtime_error(title + " stopped early");
  })};
  for (const krylov_peer& rival : peers<krylov_peer>())
    if ((rival.name == "Eigen") != on_gpu() && wanted_peer(rival.name))
      if (const auto run = rival.prepare(job, kind, iterations))
        contenders.push_back({rival.name, run});
  report(title, contenders, 0, "ms");
}

/// After the first turn the matrix is on the device, and has its slices.
void time_multigrid(medium kind, int side) {
  const std::string title = fmt::format("multigrid, {} {}³", name_of(kind), side);
  if (!wanted(title))
    return;
  const tilia::sparse_matrix<double> a =
      matrix_of(diffusion_rows(side, kind, 0, side * side * side));
  const column b(a.size1(), 1);
  std::optional<tilia::multigrid<double>> levels;
  tilia::convergence end;
  const std::vector<double> seconds =
      median_seconds({finished("set-up",
                               [&] {
                                 levels.reset();
                                 levels = amg(a);
                               }),
                      finished("solve", [&] {
                        column x(a.size1());
                        end = iterate(a, b, x, tilia::cg{1e-8}, levels.value());
                      })});
  fmt::print("| {} | {:.3f} s = {:.3f} + {:.3f} | {} iterations, residual {:.1e} |\n", title,
             seconds[0] + seconds[1], seconds[0], seconds[1], end.iterations, end.residual);
}

} // namespace
} // namespace benchmarks

void benchmarks::time_cases() {
  for (const int side : {47, on_gpu() ? 216 : 100}) {
    time_iterations<tilia::cg>("CG", krylov::cg, side);
    time_iterations<tilia::cg>("CG", krylov::cg, side, medium::uniform);
    time_iterations<tilia::bicgstab>("BiCGStab", krylov::bicgstab, side);
    time_iterations<tilia::gmres>("GMRES", krylov::gmres, side);
  }
  for (const int side : {32, 64, 100})
    time_multigrid(medium::uniform, side);
  if (on_gpu())
    time_multigrid(medium::uniform, 256);
  for (const medium kind : {medium::jumps, medium::anisotropic})
    time_multigrid(kind, 100);
}
