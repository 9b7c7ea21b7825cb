// Times statements that memory bounds, beside a plain copy on the same device; then fusion, element
// loops and tiny statements. Arguments choose the cases whose titles contain them.
#include "peers/opencl_device.hpp"
#include "timing.hpp"
#ifdef WITH_VIENNACL
#include "peers/plain_copy.hpp"
#include "peers/viennacl_formulas.hpp"
#endif

#include <fmt/core.h>
#include <tilia/tilia.hpp>

#include <exception>

namespace benchmarks {
namespace {

using tilia::matrix;
using by_columns = matrix<float, tilia::column_major>;

auto random_square(std::size_t n, std::uint64_t seed) {
  return tilia::random_matrix<float>(n, n, seed, tilia::uniform{-1, 1});
}

void time_bandwidth(std::size_t n) {
  if (!wanted("bandwidth"))
    return;
  const matrix<float> a = random_square(n, 1);
  const matrix<float> b = random_square(n, 2);
  const by_columns f = random_square(n, 3);
  matrix<float> c(n, n);
  const tilia::vector<float> x = tilia::random_vector<float>(n, 4);
  const tilia::vector<float> long_x = tilia::random_vector<float>(n * n, 5);
  tilia::vector<float> y;
  tilia::vector<float> long_y;
  const auto inner = [n](auto& m) { return subrange(m, 1, n - 2, 3, n - 4); };

  const std::size_t matrix_bytes = n * n * sizeof(float);
  const plain_copy copy(3 * matrix_bytes / 2);
  const auto time = [&](const std::string& statement, std::size_t passes, auto work) {
    report(fmt::format("`{}`, {}", statement, n),
           {finished("Tilia", work), copy.moving(passes * matrix_bytes)},
           static_cast<double>(passes * matrix_bytes) * 1e-9, "GB/s");
  };
  time("C = element_prod(A,B) + 2*A - B", 3, [&] { c = element_prod(a, b) + 2 * a - b; });
  time("C = A + B on ranges", 3, [&] { inner(c) = inner(a) + inner(b); });
  time("C = A + F", 3, [&] { c = a + f; });
  time("C = element_exp(A)", 2, [&] { c = element_exp(a); });
  time("C = trans(A)", 2, [&] { c = trans(a); });
  time("C = F on ranges", 2, [&] { inner(c) = inner(f); });
  time("y = prod(A, x)", 1, [&] { y = prod(a, x); });
  time("y = prod(F, x)", 1, [&] { y = prod(f, x); });
  time("y = prod(A, x) on ranges", 1, [&] { y = prod(inner(a), subrange(x, 3, n - 4)); });
  time("y = prod(F, x) on ranges", 1, [&] { y = prod(inner(f), subrange(x, 3, n - 4)); });
  time("sum(A)", 1, [&] { sum(a); });
  time("norm_frobenius(A - B)", 2, [&] { norm_frobenius(a - b); });
  time("sum(element_prod(A, F))", 2, [&] { sum(element_prod(a, f)); });
  time("norm_1(A)", 1, [&] { norm_1(a); });
  time("max(F) on a range", 1, [&] { max(inner(f)); });
  time("index_norm_inf(x)", 1, [&] { index_norm_inf(long_x); });
  time("y = inclusive_scan(x)", 2, [&] { long_y = inclusive_scan(long_x); });
}

void time_epilogue(std::size_t n) {
  if (!wanted("epilogue"))
    return;
  const matrix<float> a = random_square(n, 1) / 8;
  const matrix<float> b = random_square(n, 2) / 8;
  const matrix<float> d = random_square(n, 3);
  matrix<float> c;
  report(fmt::format("`C = element_tanh(prod(A,B) + D)`, {}", n),
         {finished("Tilia", [&] { c = element_tanh(prod(a, b) + d); }),
          finished("bare product", [&] { c = prod(a, b); })},
         0, "µs");
}

void time_few_rows(std::size_t m, std::size_t n, std::size_t k) {
  if (!wanted("few rows"))
    return;
  const matrix<float> a = tilia::random_matrix<float>(m, k, 1);
  const matrix<float> b = tilia::random_matrix<float>(k, n, 2);
  matrix<float> c(m, n);
  const auto row_by_row = [&] {
    for (std::size_t i = 0; i < m; ++i)
      row(c, i) = prod(row(a, i), b);
  };
  report(fmt::format("`C = prod(A, B)`, {}×{}×{}", m, n, k),
         {finished("Tilia", [&] { c = prod(a, b); }), finished("row by row", row_by_row)}, 0, "µs");
}

/// The product between the loops is not counted, but the transfers that the loops cause are.
void time_element_loops(std::size_t n) {
  if (!wanted("loops"))
    return;
  matrix<float> a(n, n);
  matrix<float> c;
  float total = 0;
  const contender product = finished("product", [&] { c = prod(a, a); });
  const auto with_loops = [&] {
    for (std::size_t i = 0; i < n; ++i)
      for (std::size_t j = 0; j < n; ++j)
        a(i, j) = static_cast<float>((i + j) & 7);
    product.run();
    for (std::size_t i = 0; i < n; ++i)
      for (std::size_t j = 0; j < n; ++j)
        total += c(i, j);
  };
  const std::vector<double> seconds = median_seconds({{"loops", with_loops}, product});
  if (total > 0)
    fmt::print(
        "| filling and reading {0}×{0} by elements | {1:.2f} ns an element, both loops | |\n", n,
        (seconds[0] - seconds[1]) * 1e9 / static_cast<double>(n * n));
}

void time_small(std::size_t n) {
  if (!wanted("small"))
    return;
  matrix<float> a = random_square(n, 1);
  matrix<float> c = random_square(n, 2);
  matrix<float> d;
  a(0, 0) = c(0, 0) = 1; // they begin on the host
  std::vector<contender> contenders{finished("Tilia", [&] { d = prod(a, c) + a; })};
#ifdef WITH_VIENNACL
  contenders.push_back(viennacl_product_plus(n));
#endif
  report(fmt::format("`D = prod(A,C) + A`, {}", n), contenders, 0, "µs");
}

void time_against_viennacl([[maybe_unused]] std::size_t n) {
#ifdef WITH_VIENNACL
  if (!wanted("ViennaCL"))
    return;
  const matrix<float> a = random_square(n, 1);
  const matrix<float> b = random_square(n, 2);
  const tilia::vector<float> x = tilia::random_vector<float>(n, 3);
  matrix<float> c;
  tilia::vector<float> y;
  report(fmt::format("`C = element_prod(A,B) + 2*A - B`, {}", n),
         {finished("Tilia", [&] { c = element_prod(a, b) + 2 * a - b; }), viennacl_elementwise(n)},
         0, "µs");
  report(fmt::format("`y = prod(A, x)`, {}", n),
         {finished("Tilia", [&] { y = prod(a, x); }), viennacl_matrix_vector(n)}, 0, "µs");
#endif
}

} // namespace
} // namespace benchmarks

void benchmarks::time_cases() {
  time_bandwidth(on_gpu() ? 16384 : 8192);
  time_against_viennacl(8192);
  time_epilogue(4096);
  time_few_rows(1, 1000, 12000);
  time_few_rows(8, 3000, 3000);
  time_element_loops(2000);
  for (const std::size_t n : {2U, 6U, 20U, 45U, 50U, 128U, 500U, 2000U})
    time_small(n);
}
