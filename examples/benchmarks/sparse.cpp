// Times sparse products on generated matrices of about 30 million entries, beside Eigen with OpenMP
// on a CPU, and ViennaCL and both CSR methods of cuSPARSE on a GPU. Arguments choose the cases
// whose titles contain them.
#include "peers/sparse_peer.hpp"
#include "timing.hpp"

#include <fmt/core.h>
#include <tilia/tilia.hpp>

#include <algorithm>
#include <chrono>
#include <cmath>
#include <exception>
#include <optional>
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

template <class T>
void report_beside_peers(const std::string& title, const sparse_job<T>& job,
                         const contender& ours) {
  const bool on_host = !on_gpu() || job.task == sparse_task::from_triplets;
  std::vector contenders{ours};
  for (const sparse_peer& rival : peers<sparse_peer>())
    if ((rival.name == "Eigen") == on_host && wanted_peer(rival.name))
      if (const auto run = std::get<sparse_preparer<T>>(rival.prepare)(job))
        contenders.push_back({rival.name, run});
  report(title, contenders, 0, on_host ? "ms" : "µs");
}

template <class T> tilia::sparse_matrix<T> matrix_of(const sparse_job<T>& job) {
  const auto n = static_cast<std::size_t>(job.order());
  return {n, n, job.row_starts, job.columns, job.values};
}

/// The first product makes the slices. The matrices are on the device before it.
template <class T> void time_slicing(const std::string& title, const sparse_job<T>& job) {
  const tilia::sparse_matrix<T> used = matrix_of(job);
  const tilia::vector<T> x = tilia::random_vector<T>(used.size2(), 1);
  tilia::vector<T> y = prod(used, x);
  std::vector<double> seconds;
  for (int turn = 0; turn < 3; ++turn) {
    const tilia::sparse_matrix<T> fresh = matrix_of(job);
    (max(fresh.row_starts()) + max(fresh.column_indices()) + max(fresh.values())).value();
    const auto start = std::chrono::steady_clock::now();
    y = prod(fresh, x);
    tilia::finish();
    seconds.push_back(
        std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count());
  }
  std::ranges::sort(seconds);
  fmt::print("| {} | {:.2f} ms | {:.0f} later products |\n", title, 1e3 * seconds[1],
             seconds[1] / least_seconds(finished("", [&] { y = prod(used, x); })));
}

template <class T>
void time_product(const std::string& title, sparse_job<T>& job, std::size_t width) {
  const tilia::sparse_matrix<T> a = matrix_of(job);
  const tilia::vector<T> x = tilia::random_vector<T>(a.size2() * width, 1);
  const tilia::matrix<T> many = reshape(x, a.size2(), width);
  job.dense_columns = static_cast<int>(width);
  copy(x, job.dense);
  tilia::vector<T> y;
  tilia::matrix<T> results;
  report_beside_peers(title, job,
                      width == 1 ? finished("Tilia", [&] { y = prod(a, x); })
                                 : finished("Tilia", [&] { results = prod(a, many); }));
  if (width > 1)
    y = column(results, width - 1);
  check_product(title, job, y);
}

template <class T> void time_family(const family& kind, const std::vector<std::size_t>& widths) {
  std::optional<sparse_job<T>> job;
  const auto time = [&](const std::string& what, sparse_task task, const auto& run) {
    const std::string title = fmt::format("{} {}, {}", type_name<T>, kind.name, what);
    if (!wanted(title))
      return;
    if (!job)
      job = generated<T>(kind);
    job->task = task;
    run(title, *job);
  };
  for (const std::size_t width : widths)
    time(width > 1 ? fmt::format("times {} columns", width) : "times a vector",
         sparse_task::times_dense, [&](const std::string& title, sparse_job<T>& given) {
           time_product(title, given, width);
         });
  if (widths.empty()) {
    time("times itself", sparse_task::times_itself,
         [](const std::string& title, const sparse_job<T>& given) {
           report_beside_peers(title, given,
                               finished("Tilia", [a = matrix_of(given)] { prod(a, a); }));
         });
    return;
  }
  time("slicing", sparse_task::times_dense, time_slicing<T>);
  time("from triplets", sparse_task::from_triplets,
       [](const std::string& title, const sparse_job<T>& given) {
         const auto n = static_cast<std::size_t>(given.order());
         report_beside_peers(title, given,
                             {"Tilia", [n, all = given.template triplets<tilia::triplet<T>>()] {
                                tilia::sparse_matrix<T>(n, n, all);
                              }});
       });
}

template <class T> void time_all() {
  time_family<T>(grid("7 points", 165, 7), {1, 8});
  time_family<T>(grid("7 constant points", 165, 7), {1});
  time_family<T>(grid("27 points", 105, 27), {1, 8, 64});
  time_family<T>(grid("27 points with 3 unknowns", 52, 27, 3), {1});
  time_family<T>(grid("irregular mesh", 132, 27, 1, 0.5), {1, 8});
  time_family<T>(graph("random columns", 2'000'000, false), {1, 8});
  time_family<T>(graph("power law", 2'000'000, true), {1});
  time_family<T>(grid("7 points at 128³", 128, 7), {});
  time_family<T>(grid("27 points at 64³", 64, 27), {});
  time_family<T>(grid("7 points at 48³", 48, 7), {1});
}

} // namespace
} // namespace benchmarks

void benchmarks::time_cases() {
  time_all<float>();
  time_all<double>();
}
