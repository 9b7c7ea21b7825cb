// Times sparse products on generated matrices of about 30 million entries, beside Eigen with OpenMP
// on a CPU, and both CSR methods of cuSPARSE on a GPU. Arguments choose the cases whose titles
// contain them.
#include "peers/sparse_peer.hpp"
#include "timing.hpp"

#include <fmt/core.h>
#include <tilia/tilia.hpp>

#include <algorithm>
#include <cmath>
#include <exception>
#include <random>

namespace benchmarks {
namespace {

/// Gives the columns of a row, in any order.
using row_rule = std::function<void(int row, std::vector<int>& columns)>;

struct family {
  std::string name;
  int order;
  row_rule columns_of;
  bool has_constant_values = false;
};

std::minstd_rand
    random_numbers; // NOLINT(cert-msc32-c,cert-msc51-cpp): the same matrices on every run

/// A cube of points, each linked to 7 or 27 around it, or to a random share of those.
family grid(const std::string& name, int side, int points, int unknowns = 1, double share = 1) {
  const auto columns_of = [=](int row, std::vector<int>& columns) {
    const int point = row / unknowns;
    for (int link = 0; link < 27; ++link) {
      const std::array step{link / 9 - 1, link / 3 % 3 - 1, link % 3 - 1};
      const std::array place{point / side / side + step[0], point / side % side + step[1],
                             point % side + step[2]};
      if ((points == 27 || std::ranges::count(step, 0) >= 2) && std::ranges::min(place) >= 0 &&
          std::ranges::max(place) < side &&
          (share == 1 || std::bernoulli_distribution(share)(random_numbers)))
        for (int unknown = 0; unknown < unknowns; ++unknown)
          columns.push_back(((place[0] * side + place[1]) * side + place[2]) * unknowns + unknown);
    }
  };
  return {name, side * side * side * unknowns, columns_of, name.contains("constant")};
}

/// With a power law, both the lengths of the rows and the uses of the columns have one.
family graph(const std::string& name, int order, bool has_power_law) {
  return {name, order, [=](int /*row*/, std::vector<int>& columns) {
            const auto draw = [] { return std::uniform_real_distribution()(random_numbers); };
            for (auto count = static_cast<int>(
                     has_power_law ? std::min(3.2 / std::pow(1 - draw(), 0.83), 1e5) : 16);
                 count > 0; --count)
              columns.push_back(
                  static_cast<int>(std::pow(draw(), has_power_law ? 3 : 1) * (order - 1)));
          }};
}

template <class T> sparse_job<T> generated(const family& kind) {
  sparse_job<T> job;
  std::vector<int> columns;
  for (int row = 0; row < kind.order; ++row) {
    columns.clear();
    kind.columns_of(row, columns);
    std::ranges::sort(columns);
    columns.erase(std::ranges::unique(columns).begin(), columns.end());
    for (const int column : columns) {
      job.columns.push_back(column);
      job.values.push_back(kind.has_constant_values
                               ? T(column == row ? 0.6 : -0.1)
                               : std::uniform_real_distribution<T>(-1, 1)(random_numbers));
    }
    job.row_starts.push_back(static_cast<int>(job.columns.size()));
  }
  return job;
}

/// Compares some rows of the last column with the plain loop.
template <class T>
void check_product(const std::string& title, const sparse_job<T>& job,
                   const tilia::vector<T>& last_column) {
  const auto width = static_cast<std::size_t>(job.dense_columns);
  for (std::size_t i = 0; i < last_column.size(); i += 9973) {
    double error = last_column(i);
    double magnitude = 0;
    for (auto k = static_cast<std::size_t>(job.row_starts[i]);
         std::cmp_less(k, job.row_starts[i + 1]); ++k) {
      const double term = double{job.values[k]} *
                          job.dense[(static_cast<std::size_t>(job.columns[k]) + 1) * width - 1];
      error -= term;
      magnitude += std::abs(term);
    }
    if (!(std::abs(error) <= 64 * std::numeric_limits<T>::epsilon() * magnitude))
      throw std::runtime_error(title + " is wrong");
  }
}

/// No dense columns stand for the matrix itself.
template <class T> void time_family(const family& kind, const std::vector<int>& widths) {
  const auto title_for = [&](int width) {
    return fmt::format("{} {}, times {}", type_name<T>, kind.name,
                       width > 1    ? fmt::format("{} columns", width)
                       : width == 1 ? "a vector"
                                    : "itself");
  };
  if (std::ranges::none_of(widths, [&](int width) { return wanted(title_for(width)); }))
    return;
  sparse_job<T> job = generated<T>(kind);
  const auto n = static_cast<std::size_t>(kind.order);
  const tilia::sparse_matrix<T> a(n, n, job.row_starts, job.columns, job.values);
  for (const int width : widths) {
    if (!wanted(title_for(width)))
      continue;
    job.dense_columns = width;
    const tilia::vector<T> x = tilia::random_vector<T>(n * static_cast<std::size_t>(width), 1);
    copy(x, job.dense);
    const tilia::matrix<T> many = reshape(x, n, static_cast<std::size_t>(width));
    tilia::vector<T> y;
    tilia::matrix<T> results;
    std::vector<contender> contenders{finished("Tilia", [&] {
      if (width == 0)
        prod(a, a);
      else if (width == 1)
        y = prod(a, x);
      else
        results = prod(a, many);
    })};
    for (const sparse_peer& rival : peers<sparse_peer>())
      if (rival.name.starts_with(on_gpu() ? "cuSPARSE" : "Eigen"))
        if (const auto run = std::get<sparse_preparer<T>>(rival.prepare)(job))
          contenders.push_back({rival.name, run});
    report(title_for(width), contenders, 0, on_gpu() ? "µs" : "ms");
    if (width > 1)
      y = column(results, results.size2() - 1);
    check_product(title_for(width), job, y);
  }
}

template <class T> void time_all() {
  time_family<T>(grid("7 points", 165, 7), {1, 8});
  time_family<T>(grid("7 constant points", 165, 7), {1});
  time_family<T>(grid("27 points", 105, 27), {1, 8, 64});
  time_family<T>(grid("27 points with 3 unknowns", 52, 27, 3), {1});
  time_family<T>(grid("irregular mesh", 132, 27, 1, 0.5), {1, 8});
  time_family<T>(graph("random columns", 2'000'000, false), {1, 8});
  time_family<T>(graph("power law", 2'000'000, true), {1});
  time_family<T>(grid("7 points at 128³", 128, 7), {0});
}

} // namespace
} // namespace benchmarks

void benchmarks::time_cases() {
  time_all<float>();
  time_all<double>();
}
