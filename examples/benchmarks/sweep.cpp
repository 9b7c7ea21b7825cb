// Looks for cliffs. It times each operation of sweep/ over types, layouts, views and sizes, beside
// its floor and, on a CPU, Eigen. Then it lists the worst twenty. Arguments choose the cases whose
// titles contain them, `--type=double` and `--n=128` narrow the settings, and `--each=1` prints
// every row.
#include "peers/plain_copy.hpp"
#include "sweep/cases.hpp"
#include "timing.hpp"

#include <fmt/core.h>
#include <tilia/tilia.hpp>

#include <algorithm>
#include <array>
#include <cmath>
#include <complex>
#include <exception>
#include <ranges>
#include <utility>

namespace benchmarks {
namespace {

constexpr std::array type_names{"float", "double", "complex", "int"};
constexpr std::array arrangement_names{"by rows", "by columns", "a range", "every other"};
constexpr std::size_t least_ranked_size = 32;

/// What bounds the time of an operation on this device, in one type.
struct device_rates {
  double entries_a_second;
  double operations_a_second;
  double launch_seconds;

  double floor_of(work least, std::size_t n) const {
    const auto side = static_cast<double>(n);
    return std::max({least.passes * side * side / entries_a_second,
                     least.cubes * side * side * side / operations_a_second, launch_seconds});
  }
};

template <class T> device_rates rates_of(double bytes_a_second) {
  const std::size_t n = on_gpu() ? 4096 : 1024;
  tilia::matrix<T> a = tilia::random_matrix<float>(n, n, 1, tilia::uniform{1, 2});
  const tilia::matrix<T> b = a;
  tilia::matrix<T> c;
  const double product = least_seconds(finished("", [&] { c = prod(a, b); }));
  const tilia::scoped_settings on_device({{}, 0});
  return {bytes_a_second / sizeof(T), 2 * std::pow(n, 3) / product,
          least_seconds(finished("", [&] { subrange(a, 0, 1, 0, 2).fill(1); }))};
}

device_rates rates_of(number_type type) {
  static const double bandwidth = [] {
    constexpr std::size_t bytes = std::size_t{512} << 20;
    return bytes / least_seconds(plain_copy(bytes).moving(bytes));
  }();
  constexpr std::array measure{rates_of<float>, rates_of<double>, rates_of<std::complex<float>>,
                               rates_of<std::int32_t>};
  return measure.at(static_cast<std::size_t>(type))(bandwidth);
}

struct result {
  std::string title;
  std::size_t n;
  double seconds;
  double floor;
  double eigens;

  double slowdown() const { return seconds / (on_gpu() ? floor : eigens); }

  void print() const {
    fmt::print("| {} | {:.1f} µs | floor {:.1f} ({:.1f}×){} |\n", title, 1e6 * seconds, 1e6 * floor,
               seconds / floor,
               on_gpu() ? ""
                        : fmt::format(", Eigen {:.1f} ({:.1f}×)", 1e6 * eigens, seconds / eigens));
  }
};

void sweep(const setting& chosen, const device_rates& rates, std::vector<result>& results) {
  const operation_visitor time = [&](const operation& timed) {
    const std::string title =
        fmt::format("`{}`, {} {}, {}, from the {}", timed.statement,
                    type_names.at(static_cast<std::size_t>(chosen.type)), chosen.n,
                    arrangement_names.at(static_cast<std::size_t>(chosen.placed)),
                    chosen.written_on_host ? "host" : "device");
    if (!wanted(title))
      return;
    results.push_back({title, chosen.n, least_seconds(finished("", timed.with_tilia)),
                       rates.floor_of(timed.least, chosen.n),
                       on_gpu() ? 0 : least_seconds({"", timed.with_eigen})});
    if (!option("each").empty())
      results.back().print();
  };
  visit_formulas(chosen, time);
  visit_solvers(chosen, time);
  visit_sparse(chosen, time);
  visit_spectral(chosen, time);
}

/// Every type is taken by rows, and float in all the other ways.
std::vector<setting> settings_for(number_type type) {
  std::vector<setting> all;
  for (const std::size_t n : {2U, 8U, 32U, 128U, 500U, on_gpu() ? 4000U : 1200U}) {
    if (!option("n").empty() && option("n") != std::to_string(n))
      continue;
    all.push_back({type, arrangement::by_rows, false, n});
    if (type != number_type::float32)
      continue;
    all.push_back({type, arrangement::by_rows, true, n});
    for (const arrangement placed :
         {arrangement::by_columns, arrangement::range, arrangement::every_other})
      all.push_back({type, placed, false, n});
  }
  return all;
}

void print_worst(std::vector<result> results) {
  std::erase_if(results,
                [](const result& timed) { return !on_gpu() && timed.n < least_ranked_size; });
  std::ranges::sort(results, std::greater(), &result::slowdown);
  const double limit = on_gpu() ? 4 : 2;
  fmt::print(
      "\n{} of {} take over {} times {}. The worst:\n\n",
      std::ranges::count_if(results, [&](const result& timed) { return timed.slowdown() > limit; }),
      results.size(), limit, on_gpu() ? "their floor" : "Eigen's time");
  std::ranges::for_each(results | std::views::take(20), &result::print);
}

} // namespace
} // namespace benchmarks

void benchmarks::time_cases() {
  std::vector<result> results;
  for (const auto [number, name] : std::views::enumerate(type_names)) {
    if (!option("type").empty() && option("type") != name)
      continue;
    const auto type = static_cast<number_type>(number);
    const device_rates rates = rates_of(type);
    for (const setting& chosen : settings_for(type))
      sweep(chosen, rates, results);
  }
  print_worst(std::move(results));
}
