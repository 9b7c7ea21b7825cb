// Integers multiply like any other type, and exactly.
#include <tilia/tilia.hpp>

#include <iostream>
#include <vector>

int main() try {
  const tilia::matrix<int> a{{1, 3, 5, 7}, {2, 4, 6, 8}};
  const tilia::matrix<int> b{{1, 8, 9}, {2, 7, 10}, {3, 6, 11}, {4, 5, 12}};

  // A product as small as this runs on the host, where it takes less time than a launch would.
  const tilia::matrix<int> c = prod(a, b);
  for (std::size_t i = 0; i < c.size1(); ++i) {
    for (std::size_t j = 0; j < c.size2(); ++j)
      std::cout << c(i, j) << '\t';
    std::cout << '\n';
  }

  std::vector<std::vector<int>> rows;
  tilia::copy(c, rows);
  return rows == std::vector<std::vector<int>>{{50, 94, 178}, {60, 120, 220}} ? 0 : 1;
} catch (const std::exception& failure) {
  std::cerr << failure.what() << '\n';
  return 1;
}
