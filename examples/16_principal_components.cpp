// Finds the directions in which the rows of a file vary most, and saves each row's coordinates
// along them: 16_principal_components [table.csv [scores.csv]]. With no file, it makes one.
#include <tilia/tilia.hpp>

#include <cstddef>
#include <exception>
#include <iostream>
#include <string>

using matrix = tilia::matrix<double>;
using vector = tilia::vector<double>;

/// Twenty measurements that depend on three hidden causes, and a little noise.
void write_sample(const std::string& path) {
  const auto normal = [](std::size_t rows, std::size_t columns) {
    return tilia::random_matrix<double>(rows, columns, rows + columns, tilia::normal());
  };
  tilia::save(path, 100 + prod(normal(2000, 3), normal(3, 20)) + 0.1 * normal(2000, 20));
}

int main(int argc, char** argv) try {
  const std::string table = argc > 1 ? argv[1] : "measurements.csv";
  const std::string scores = argc > 2 ? argv[2] : "scores.csv";
  if (argc == 1)
    write_sample(table);
  matrix X;
  tilia::load(table, X);

  // The directions are the columns of W. The variance along each goes as its value squared.
  const auto [U, s, W] = svd(X - each_row(column_mean(X)));
  const vector shares = element_prod(s, s) / inner_prod(s, s);

  std::size_t kept = 0;
  for (double explained = 0; explained < 0.99 && kept < s.size(); ++kept) {
    explained += shares(kept);
    std::cout << "component " << kept + 1 << " has " << 100 * shares(kept) << "% of the variance\n";
  }
  tilia::save(scores, subrange(prod(U, diag(s)), 0, U.size1(), 0, kept));
  std::cout << "see " << scores << '\n';
} catch (const std::exception& failure) {
  std::cerr << failure.what() << '\n';
  return 1;
}
