// The matrix of −∇·(k∇u) on a cube of cells, by 7 points, with u = 0 outside.
#pragma once

#include "peers/sparse_peer.hpp"

#include <algorithm>
#include <array>
#include <cmath>

namespace benchmarks {

/// `jumps` is a chequerboard of 5³ blocks in which k is 1 and 10⁶. `anisotropic` has k = 100 along
/// one axis.
enum class medium { uniform, jumps, anisotropic, varying };

/// The rows from `first` up to `end`.
inline sparse_job<double> diffusion_rows(int side, medium kind, int first, int end) {
  const std::array steps{side * side, side, 1};
  const auto k_at = [&](int cell) {
    int blocks = 0;
    for (const int step : steps)
      blocks += cell / step % side * 5 / side;
    if (kind == medium::varying)
      return 2 + std::sin(cell);
    return kind == medium::jumps && blocks % 2 == 1 ? 1e6 : 1;
  };
  sparse_job<double> rows;
  for (int cell = first; cell < end; ++cell) {
    const std::size_t diagonal =
        rows.values.size() + static_cast<std::size_t>(std::ranges::count_if(
                                 steps, [&](int step) { return cell / step % side > 0; }));
    double sum = 0;
    for (const int link : {-steps[0], -steps[1], -1, 0, 1, steps[1], steps[0]}) {
      const int place = link != 0 ? cell / std::abs(link) % side + link / std::abs(link) : 0;
      const bool is_inside = place >= 0 && place < side;
      const double k = 2 / (1 / k_at(cell) + 1 / k_at(is_inside ? cell + link : cell)) *
                       (kind == medium::anisotropic && std::abs(link) == 1 ? 100 : 1);
      sum += link != 0 ? k : 0;
      if (is_inside) {
        rows.columns.push_back(cell + link);
        rows.values.push_back(-k);
      }
    }
    rows.values[diagonal] = sum;
    rows.row_starts.push_back(static_cast<int>(rows.values.size()));
  }
  return rows;
}

inline const char* name_of(medium kind) {
  return std::array{"Poisson", "jumps", "anisotropy", "varying"}.at(static_cast<std::size_t>(kind));
}

} // namespace benchmarks
