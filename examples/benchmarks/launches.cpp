// Times what small statements and single elements cost beyond their work.
#include "peers/vector_peer.hpp"
#include "timing.hpp"

#include <fmt/core.h>
#include <tilia/tilia.hpp>

#include <exception>

namespace benchmarks {
namespace {

void time_vectors(std::size_t n) {
  if (!wanted("vectors"))
    return;
  constexpr int in_a_row = 1000;
  const tilia::vector<float> x = tilia::random_vector<float>(n, 1);
  tilia::vector<float> y = tilia::random_vector<float>(n, 2);
  float product = 0;
  std::vector<contender> updates{finished("Tilia", [&] {
    for (int turn = 0; turn < in_a_row; ++turn)
      y += 0.5F * x;
  })};
  std::vector<contender> products{{"Tilia", [&] { product = inner_prod(x, y); }}};
  if (on_gpu() && cublas_vectors()) {
    const vector_jobs peer = cublas_vectors()(n, in_a_row);
    updates.push_back({"cuBLAS", peer.updates});
    products.push_back({"cuBLAS", peer.inner_product});
  }
  report(fmt::format("`y += a * x`, {}, {} in a row", n, in_a_row), updates, 0, "ms");
  report(fmt::format("`inner_prod(x, y)` and reading it, {}", n), products, 0, "µs");
}

void time_one_element(std::size_t n) {
  if (!wanted("element"))
    return;
  tilia::matrix<float> a = tilia::random_matrix<float>(n, n, 1);
  const tilia::matrix<float> b = tilia::random_matrix<float>(n, n, 2);
  tilia::matrix<float> c;
  float entry = 0;
  const contender alone = finished("the statement alone", [&] { c = a + b; });
  const auto then_read = [&] {
    c = a + b;
    entry = c(n / 2, 1);
  };
  const auto after_a_write = [&] {
    a(n / 2, 1) = entry;
    c = a + b;
  };
  const auto then_write = [&] {
    c = a + b;
    c(n / 2, 1) = entry;
  };
  report(fmt::format("`C = A + B`, {}, then reading `C(i, j)`", n),
         {finished("Tilia", then_read), alone}, 0, "µs");
  report("the same, then writing `C(i, j)`", {finished("Tilia", then_write), alone}, 0, "µs");
  report("the same, after writing `A(i, j)`", {finished("Tilia", after_a_write), alone}, 0, "µs");
}

} // namespace
} // namespace benchmarks

void benchmarks::time_cases() {
  for (const std::size_t n : {100000U, 777777U})
    time_vectors(n);
  for (const std::size_t n : {8192U, 3001U})
    time_one_element(n);
}
