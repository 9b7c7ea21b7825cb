// Finds the lowest tones of a round drum, and the shapes in which it vibrates: 17_vibrating_drum
// [points across].
#include <tilia/tilia.hpp>

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <exception>
#include <iostream>
#include <map>
#include <string>
#include <utility>
#include <vector>

/// The number of the unknown at each point of a square grid that is inside the rim.
using numbering = std::map<std::pair<int, int>, std::size_t>;

numbering points_inside(int radius) {
  numbering points;
  for (int i = -radius; i <= radius; ++i)
    for (int j = -radius; j <= radius; ++j)
      if (std::hypot(i, j) < radius)
        points.emplace(std::pair(i, j), points.size());
  return points;
}

/// Each point is pulled towards its four neighbours. Those on the rim do not move.
tilia::sparse_matrix<double> stiffness(const numbering& points) {
  std::vector<tilia::triplet<double>> entries;
  for (const auto& [point, unknown] : points) {
    const auto [i, j] = point;
    entries.emplace_back(unknown, unknown, 4);
    for (const auto& neighbour : {std::pair(i - 1, j), {i + 1, j}, {i, j - 1}, {i, j + 1}})
      if (points.contains(neighbour))
        entries.emplace_back(unknown, points.at(neighbour), -1);
  }
  return {points.size(), points.size(), entries};
}

/// Shows where the skin goes up and where it goes down.
void draw(const numbering& points, int radius, const tilia::vector<double>& shape) {
  for (int i = -6; i <= 6; ++i) {
    for (int j = -12; j <= 12; ++j) {
      const auto point = points.find({i * radius / 7, j * radius / 13});
      std::cout << (point == points.end() ? ' ' : shape(point->second) > 0 ? '#' : '.');
    }
    std::cout << '\n';
  }
}

int main(int argc, char** argv) try {
  const int radius = std::clamp(argc > 1 ? std::stoi(argv[1]) / 2 : 40, 3, 2000);
  const numbering points = points_inside(radius);
  const tilia::sparse_matrix<double> K = stiffness(points);

  // Without the preconditioner, the iterations would grow with the grid.
  const auto [values, shapes] = eigh(K, tilia::smallest{6}, amg(K));

  // Two tones come twice, since their shapes can be turned.
  const tilia::vector<double> tones = element_sqrt(values / values(0));
  std::cout << "frequencies, beside the lowest: " << tones << "\nthe shape of the fourth:\n";
  draw(points, radius, column(shapes, 3));
} catch (const std::exception& failure) {
  std::cerr << failure.what() << '\n';
  return 1;
}
