// A product that does not fit its device, with a progress bar.
#include <tilia/tilia.hpp>

#include <iostream>
#include <string>

int main() try {
  // Each matrix takes 36 MB. The same happens with no limit, once they outgrow the device.
  constexpr std::size_t n = 3000;
  tilia::set_memory_limit(16 << 20);
  tilia::share_products(tilia::devices()); // a device that would not help is left idle

  const tilia::matrix<float> a(n, n, 1);
  const tilia::matrix<float> b(n, n, 2);
  const tilia::scoped_progress bar([](double fraction) {
    const auto filled = static_cast<std::size_t>(50 * fraction);
    std::cout << "\r[" << std::string(filled, '#') << std::string(50 - filled, ' ') << ']'
              << std::flush;
    return true; // false would cancel the statement
  });
  tilia::matrix<float> c;
  const tilia::plan done = tilia::plan_of([&] { c = prod(a, b); });

  std::cout << '\n'
            << done.tiles.size() << " tiles, in at most " << memory_used(done.tiles.front()).most
            << " bytes of " << done.tiles.front().name() << '\n';
  return c(n - 1, n - 1) == 2 * n ? 0 : 1;
} catch (const std::exception& failure) {
  std::cerr << failure.what() << '\n';
  return 1;
}
