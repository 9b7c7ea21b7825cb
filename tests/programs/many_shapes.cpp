// Multiplies matrices of many shapes, and prints how many programs that took to build.
#include <tilia/tilia.hpp>

#include <iostream>
#include <vector>

int main() try {
  const tilia::scoped_settings on_device({tilia::product_method::automatic, 0});
  bool right = true;
  const tilia::plan done = tilia::plan_of([&] {
    for (std::size_t n = 2; n < 53; ++n) {
      tilia::matrix<float> a;
      tilia::copy(std::vector(n, std::vector(2 * n, 1.F)), a);
      tilia::matrix<float> c = prod(a, trans(a));
      c -= static_cast<float>(n) * prod(a, trans(a));
      right = right && c(n - 1, 0) == 2 * static_cast<float>(n) * (1 - static_cast<float>(n));
    }
  });
  std::cout << done.builds << '\n';
  return right ? 0 : 1;
} catch (const tilia::error& failure) {
  std::cerr << failure.what() << '\n';
  return 2;
}
