// A matrix product, first with uBLAS and then with Tilia on every device.
#include "stopwatch.hpp"

#include <tilia/adapters/ublas.hpp>
#include <tilia/tilia.hpp>

#include <algorithm>
#include <iostream>
#include <random>

namespace ublas = boost::numeric::ublas;

int main() try {
  constexpr std::size_t n = 400;
  ublas::matrix<float> ublas_a(n, n);
  ublas::matrix<float, ublas::column_major> ublas_b(n, n);
  std::mt19937 engine(1);
  const auto draw = [&] { return std::uniform_real_distribution<float>(0, 1)(engine); };
  std::generate(ublas_a.data().begin(), ublas_a.data().end(), draw);
  std::generate(ublas_b.data().begin(), ublas_b.data().end(), draw);

  ublas::matrix<float> expected;
  std::cout << "uBLAS: " << milliseconds_for([&] { expected = ublas::prod(ublas_a, ublas_b); })
            << " ms\n";

  // Layouts may differ, and a matrix takes its size when it is assigned or copied to.
  tilia::matrix<float> a;
  tilia::matrix<float, tilia::column_major> b;
  tilia::matrix<float> c;

  bool right = true;
  for (const tilia::device& device : tilia::devices()) {
    tilia::switch_device(device);
    tilia::copy(ublas_a, a);
    tilia::copy(ublas_b, b);

    // A statement only queues its work, so a timing must end with finish().
    const auto multiply = [&] {
      c = prod(a, b);
      tilia::finish();
    };
    multiply(); // The first product builds its kernels, which are then kept on disk.
    const double time = milliseconds_for(multiply);

    ublas::matrix<float> result;
    tilia::copy(c, result);
    const float difference = norm_inf(result - expected) / norm_inf(expected);
    const bool agrees = difference < 1e-5F;
    std::cout << device.name() << ": " << time << " ms, relative difference " << difference
              << (agrees ? ", right\n" : ", WRONG\n");
    right = right && agrees;
  }
  return right ? 0 : 1;
} catch (const std::exception& failure) {
  std::cerr << failure.what() << '\n';
  return 1;
}
