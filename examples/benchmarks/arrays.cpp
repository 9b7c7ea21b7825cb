// Times broadcasts, masks, reductions of rows and columns, gathers and scatters beside a plain
// copy, in both layouts and three shapes; then sorting. Arguments choose the cases whose titles
// contain them. peers/pytorch_arrays.py times PyTorch on some of them.
#include "peers/plain_copy.hpp"
#include "timing.hpp"

#include <fmt/core.h>
#include <tilia/tilia.hpp>

#include <algorithm>
#include <exception>
#include <type_traits>

namespace benchmarks {
namespace {

using tilia::matrix;
using tilia::vector;
using indices = vector<std::int64_t>;

template <class Layout> void time_shape(std::size_t m, std::size_t n, const plain_copy& copy) {
  const matrix<float, Layout> a = tilia::random_matrix<float>(m, n, 1, tilia::normal());
  matrix<float, Layout> c(m, n);
  const vector<float> across = tilia::random_vector<float>(n, 2);
  const vector<float> down = tilia::random_vector<float>(m, 3);
  const indices order = tilia::random_permutation(m, 4);
  const indices label = element_fmod(order, std::min<std::size_t>(m / 8, 1024));
  matrix<float, Layout> sums(1024, n);
  vector<float> y;
  indices places;
  const auto all = tilia::range::all();

  // The bytes are those of the matrices, and of the vector that goes with them.
  const auto time = [&](const std::string& statement, std::size_t passes, std::size_t further,
                        auto work) {
    const std::string title =
        fmt::format("`{}`, {}x{} by {}", statement, m, n,
                    std::is_same_v<Layout, tilia::row_major> ? "rows" : "columns");
    const std::size_t bytes = (passes * m * n + further) * sizeof(float);
    if (wanted(title))
      report(title, {finished("Tilia", work), copy.moving(bytes)},
             static_cast<double>(bytes) * 1e-9, "GB/s");
  };
  time("C = A + each_row(x)", 2, n, [&] { c = a + each_row(across); });
  time("C = A - each_column(x)", 2, m, [&] { c = a - each_column(down); });
  // NOLINTNEXTLINE(misc-redundant-expression): the entries are not integers
  time("C = where(A > 0 && A < 0.5, A, 0)", 2, 0, [&] { c = where(a > 0 && a < 0.5, a, 0); });
  time("count(A > 0)", 1, 0, [&] { count(a > 0); });
  time("y = row_max(A)", 1, m, [&] { y = row_max(a); });
  time("y = column_mean(A)", 1, n, [&] { y = column_mean(a); });
  time("k = row_argmin(A)", 1, 2 * m, [&] { places = row_argmin(a); });
  time("y = column_variance(A)", 1, n, [&] { y = column_variance(a); });
  time("C = project(A, order, all)", 2, 2 * m, [&] { c = project(a, order, all); });
  time("project(S, label, all) += A", 1, 2 * m, [&] { project(sums, label, all) += a; });
  time("C = row_softmax(A)", 2, 0, [&] { c = row_softmax(a); });
}

void time_shapes(std::size_t side) {
  constexpr std::size_t narrow = 64;
  const std::size_t entries = side * side;
  const plain_copy copy(entries * sizeof(float) * 9 / 8);
  for (const std::size_t m : {side, entries / narrow, narrow}) {
    time_shape<tilia::row_major>(m, entries / m, copy);
    time_shape<tilia::column_major>(m, entries / m, copy);
  }
}

void time_sorting(std::size_t n) {
  const vector<float> x = tilia::random_vector<float>(n, 1, tilia::normal());
  vector<float> y;
  indices order;
  std::vector<contender> sorts{finished("Tilia", [&] { y = sort(x); })};
  std::vector<float> entries;
  if (!on_gpu())
    sorts.push_back({"std::sort", [&] {
                       copy(x, entries);
                       std::ranges::sort(entries);
                     }});
  report(fmt::format("`y = sort(x)`, {}", n), sorts, 0, "µs");
  report(fmt::format("`k = argsort(x)`, {}", n), {finished("Tilia", [&] { order = argsort(x); })},
         0, "µs");
}

} // namespace
} // namespace benchmarks

void benchmarks::time_cases() {
  time_shapes(on_gpu() ? 16384 : 8192);
  if (wanted("sort"))
    for (const std::size_t n : {1000U, 100'000U, on_gpu() ? 100'000'000U : 10'000'000U})
      time_sorting(n);
}
