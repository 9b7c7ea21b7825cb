// Finds the temperature of a plate by finite elements, and draws it: 15_heated_plate [cells
// [picture.ppm]]. The plate's edges are cold, it has two heaters, and a wall that hardly conducts
// stands between them.
#include <tilia/tilia.hpp>

#include <algorithm>
#include <array>
#include <cmath>
#include <cstddef>
#include <cstdint>
#include <exception>
#include <fstream>
#include <iostream>
#include <string>
#include <vector>

using vector = tilia::vector<double>;

double conductivity(double x, double y) { return std::abs(x - 0.5) < 0.02 && y < 0.7 ? 0.001 : 1; }

double heating(double x, double y) {
  return (std::hypot(x - 0.35, y - 0.4) < 0.08 ? 100 : 0) +
         (std::hypot(x - 0.7, y - 0.65) < 0.06 ? 100 : 0);
}

struct equations {
  tilia::sparse_matrix<double> stiffness;
  vector load;
};

// Each cell is two right triangles, on which the temperature is linear. The unknowns are those at
// the inner points.
equations assemble(int cells) {
  constexpr std::array<std::array<double, 3>, 3> element{
      {{1, -0.5, -0.5}, {-0.5, 0.5, 0}, {-0.5, 0, 0.5}}};
  const auto unknowns = static_cast<std::size_t>(cells - 1) * static_cast<std::size_t>(cells - 1);
  const auto unknown_at = [&](int i, int j) {
    return std::min(i, j) > 0 && std::max(i, j) < cells ? (j - 1) * (cells - 1) + i - 1 : -1;
  };
  std::vector<tilia::triplet<double>> entries; // those at one position will be added
  std::vector<double> load(unknowns);
  for (int cell = 0; cell < cells * cells; ++cell) {
    const int i = cell % cells;
    const int j = cell / cells;
    const double x = (i + 0.5) / cells;
    const double y = (j + 0.5) / cells;
    for (const int right_angle : {unknown_at(i, j), unknown_at(i + 1, j + 1)}) {
      const std::array corners{right_angle, unknown_at(i + 1, j), unknown_at(i, j + 1)};
      for (std::size_t p = 0; p < 3; ++p) {
        if (corners[p] < 0)
          continue;
        load[static_cast<std::size_t>(corners[p])] += heating(x, y) / (6. * cells * cells);
        for (std::size_t q = 0; q < 3; ++q)
          if (corners[q] >= 0 && element[p][q] != 0)
            entries.emplace_back(corners[p], corners[q], conductivity(x, y) * element[p][q]);
      }
    }
  }
  return {{unknowns, unknowns, entries}, load};
}

// The bar fills as the residual falls through its eight digits. Returning false would cancel the
// solve.
bool show_progress(std::size_t iterations, double residual) {
  const auto done = static_cast<std::size_t>(std::clamp(-5 * std::log10(residual), 0., 40.));
  std::cout << "\r[" << std::string(done, '#') << std::string(40 - done, ' ') << "] " << iterations
            << " iterations" << std::flush;
  return true;
}

// From black through red and yellow to white.
void draw(const std::string& path, const vector& temperature, int side) {
  const tilia::matrix<double> shade =
      each_column(3 * temperature / max(temperature)) - each_row(vector{0, 1, 2});
  const tilia::matrix<std::uint8_t> pixels = 255 * element_min(element_max(shade, 0), 1);
  std::vector<std::uint8_t> bytes;
  copy(reshape(pixels, 3 * temperature.size()), bytes);
  std::ofstream file(path, std::ios::binary);
  file.exceptions(std::ios::failbit | std::ios::badbit);
  file << "P6 " << side << ' ' << side << " 255\n"
       << std::string(bytes.begin(), bytes.end()) << std::flush;
}

int main(int argc, char** argv) try {
  const int cells = std::clamp(argc > 1 ? std::stoi(argv[1]) : 150, 2, 10000);
  const std::string picture = argc > 2 ? argv[2] : "heated_plate.ppm";
  const auto [K, f] = assemble(cells);

  // solve(K, f) would choose a method by itself. Naming one lets us watch it.
  const auto levels = amg(K);
  std::cout << levels;
  const vector temperature = solve(K, f, tilia::cg{1e-8, 100, show_progress}, levels);

  draw(picture, temperature, cells - 1);
  std::cout << "\nthe hottest point has " << max(temperature) << " degrees; see " << picture
            << '\n';
} catch (const std::exception& failure) {
  std::cerr << failure.what() << '\n';
  return 1;
}
