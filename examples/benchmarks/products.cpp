// Times `C = prod(A, B)` beside each peer, on the current device. Arguments choose the cases whose
// titles contain them:   benchmark_products "float 4096" double
#include "peers/peer.hpp"
#include "plot.hpp"
#include "timing.hpp"

#include <fmt/core.h>
#include <tilia/tilia.hpp>

#include <algorithm>
#include <cmath>
#include <exception>
#include <limits>
#include <map>
#include <memory>
#include <random>
#include <stdexcept>

namespace benchmarks {
namespace {

/// What becomes of entries that are uniform in [-1, 1).
enum class data { uniform, spread, subnormal, half_zeros, triangular };
constexpr std::array data_names{"", ", spread", ", down to subnormals", ", half zeros",
                                ", triangular"};

struct product_case {
  std::size_t m;
  std::size_t n;
  std::size_t k;
  /// The names of the peers to time, or their first words.
  std::string rivals;
  /// 'r' for row-major or 'c' for column-major: A, then B.
  std::string layouts = "rc";
  data entries = data::uniform;
  bool accumulate = false;
  tilia::product_method method = tilia::product_method::automatic;
};

product_case square(std::size_t n, const std::string& rivals) { return {n, n, n, rivals}; }

/// The entries of A, followed by those of B.
template <class T> const T* random_entries(const product_case& c) {
  static ordinary_memory<T> pool;
  static std::size_t uniform_count = 0;
  const std::size_t count = (c.m + c.n) * c.k;
  if (c.entries == data::uniform && count <= uniform_count)
    return pool.get();
  uniform_count = c.entries == data::uniform ? count : 0;
  pool = uninitialised<T>(count);
  tilia::matrix<T> both =
      tilia::random_matrix<T>(c.m + c.n, c.k, std::random_device()(), tilia::uniform{-1, 1});
  auto a = subrange(both, 0, c.m, 0, c.k);
  const auto binades = [&](double most) {
    return element_floor(tilia::random_matrix<T>(c.m + c.n, c.k, 1, tilia::uniform{0, most}));
  };
  if (c.entries == data::spread || c.entries == data::subnormal) {
    both = element_prod(both, element_pow(0.5, binades(c.entries == data::spread ? 20 : 150)));
  } else if (c.entries == data::half_zeros) {
    both = tilia::random_matrix<T>(c.m + c.n, c.k, 1, tilia::normal());
    a = element_max(a, 0);
  } else if (c.entries == data::triangular) {
    a = triangular(a, tilia::lower_tag());
  }
  copy(both,
       tilia::strided_matrix{pool.get(), c.m + c.n, c.k, static_cast<std::ptrdiff_t>(c.k), 1});
  return pool.get();
}

template <class T>
prepared_product<T> prepare_tilia(const product_job<T>& job, tilia::product_method method) {
  return with_layouts(job, [&](auto a_by_rows, auto b_by_rows) -> prepared_product<T> {
    const auto loaded = [](auto by_rows, const T* entries, std::size_t rows, std::size_t columns) {
      using layout = std::conditional_t<by_rows, tilia::row_major, tilia::column_major>;
      const auto pitch = static_cast<std::ptrdiff_t>(by_rows ? columns : rows);
      return std::make_shared<tilia::matrix<T, layout>>(tilia::wrap(
          tilia::strided_matrix{entries, rows, columns, by_rows ? pitch : 1, by_rows ? 1 : pitch}));
    };
    auto a = loaded(a_by_rows, job.a, job.m, job.k);
    auto b = loaded(b_by_rows, job.b, job.k, job.n);
    auto c = std::make_shared<tilia::matrix<T>>(job.m, job.n);
    const auto run = [a, b, c, method, accumulate = job.accumulate] {
      const tilia::scoped_settings scope({method});
      if (accumulate)
        *c += prod(*a, *b);
      else
        *c = prod(*a, *b);
      tilia::finish();
    };
    const auto fetch = [c](T* out) {
      copy(*c, tilia::strided_matrix{out, c->size1(), c->size2(),
                                     static_cast<std::ptrdiff_t>(c->size2()), 1});
    };
    return {run, fetch};
  });
}

/// Runs a product once, and compares a sample of it with sums in long double.
template <class T>
contender checked(const std::string& name, const product_job<T>& job,
                  const prepared_product<T>& prepared) {
  const ordinary_memory<T> c = uninitialised<T>(job.m * job.n);
  prepared.run();
  prepared.fetch(c.get());
  for (std::size_t sample = 0; sample < 30; ++sample) {
    const std::size_t i = job.m - 1 - sample * 7919 % job.m;
    const std::size_t j = job.n - 1 - sample * 104729 % job.n;
    long double sum = 0;
    long double magnitude = 0;
    for (std::size_t l = 0; l < job.k; ++l) {
      const long double term =
          static_cast<long double>(job.a[job.a_by_rows ? i * job.k + l : l * job.m + i]) *
          job.b[job.b_by_rows ? l * job.n + j : j * job.k + l];
      sum += term;
      magnitude += std::abs(term);
    }
    if (!(std::abs(c.get()[i * job.n + j] - sum) <=
          32 * std::numeric_limits<T>::epsilon() * magnitude))
      throw std::runtime_error(fmt::format("{} is wrong at ({}, {})", name, i, j));
  }
  return {name, prepared.run};
}

template <class T> std::string title_of(const product_case& c) {
  return fmt::format(
      "{} {} {}{}{}{}", type_name<T>,
      c.m == c.n && c.n == c.k ? fmt::format("{}", c.m) : fmt::format("{}×{}×{}", c.m, c.n, c.k),
      c.layouts, data_names.at(static_cast<std::size_t>(c.entries)), c.accumulate ? ", +=" : "",
      c.method == tilia::product_method::packed ? ", portable"
      : c.method == tilia::product_method::mma  ? ", mma.sync"
                                                : "");
}

bool is_listed(const std::string& peer_name, const std::string& list) {
  return (' ' + list).contains(' ' + peer_name.substr(0, peer_name.find(' ')));
}

const char* rate_unit() { return on_gpu() ? "TFLOP/s" : "GFLOP/s"; }

double work_of(const product_case& c) {
  return 2 * static_cast<double>(c.m * c.n) * static_cast<double>(c.k) * (on_gpu() ? 1e-12 : 1e-9);
}

template <class T> std::vector<contender> contenders_for(const product_case& c) {
  const T* const entries = random_entries<T>(c);
  const product_job<T> job{
      c.m,         c.n, c.k, entries, entries + c.m * c.k, c.layouts[0] == 'r', c.layouts[1] == 'r',
      c.accumulate};
  std::vector<contender> contenders{checked("Tilia", job, prepare_tilia(job, c.method))};
  for (const peer& rival : peers<peer>())
    if (is_listed(rival.name, c.rivals) && wanted_peer(rival.name))
      contenders.push_back(checked(rival.name, job, std::get<preparer<T>>(rival.prepare)(job)));
  return contenders;
}

/// Adds its rates to a chart, if one is given.
template <class T> void time_product(const product_case& c, chart* rates = nullptr) {
  const std::string title = title_of<T>(c);
  if (!wanted(title + " |") && (rates == nullptr || option("plot").empty()))
    return;
  const std::vector<contender> contenders = contenders_for<T>(c);
  const std::vector<double> seconds = report(title, contenders, work_of(c), rate_unit());
  for (std::size_t i = 0; rates != nullptr && i < contenders.size(); ++i) {
    auto line = std::find_if(rates->curves.begin(), rates->curves.end(),
                             [&](const curve& known) { return known.name == contenders[i].name; });
    if (line == rates->curves.end())
      line = rates->curves.insert(line, {contenders[i].name, {}});
    line->points.emplace_back(c.n, work_of(c) / seconds[i]);
  }
}

/// Forty shapes that nothing was tuned to. Prints the geometric mean against each peer, and the
/// five worst against the first. Those that run on the host are further ones, and are kept apart.
template <class T>
void time_random_shapes(double largest, double least_operations, const std::string& rivals) {
  const std::string title = fmt::format("{}, 40 random shapes", type_name<T>);
  if (!wanted(title))
    return;
  const unsigned long seed =
      option("seed").empty() ? std::random_device()() : std::stoul(option("seed"));
  std::mt19937_64 random(seed);
  const auto size = [&] {
    return static_cast<std::size_t>(
        std::lround(std::pow(largest, std::uniform_real_distribution()(random))));
  };
  std::map<std::string, std::multimap<double, std::string>> ratios; // for each peer, from the worst
  for (std::size_t drawn = 0; drawn < 40;) {
    const product_case c{size(), size(), size(), rivals,
                         std::array{"rr", "rc", "cr", "cc"}.at(random() % 4)};
    if (2 * static_cast<double>(c.m * c.n * c.k) < least_operations)
      continue;
    const std::vector<contender> contenders = contenders_for<T>(c);
    const bool on_host = tilia::plan_of(contenders[0].run).kernels.empty();
    drawn += on_host ? 0 : 1;
    const std::vector<double> seconds = option("each").empty()
                                            ? median_seconds(contenders)
                                            : report(title_of<T>(c), contenders, 0, "µs");
    for (std::size_t i = 1; i < contenders.size(); ++i)
      ratios[contenders[i].name + (on_host ? ", of those on the host" : "")].emplace(
          seconds[i] / seconds[0], fmt::format("{}×{}×{} {}", c.m, c.n, c.k, c.layouts));
  }
  for (const auto& [name, shapes] : ratios) {
    double logs = 0;
    std::string worst;
    std::size_t listed = 0;
    for (const auto& [ratio, shape] : shapes) {
      logs += std::log(ratio);
      if (++listed <= (rivals.starts_with(name.substr(0, name.find(' '))) ? 5 : 1))
        worst += fmt::format("{} {} ({:.2f}×)", listed > 1 ? "," : "", shape, ratio);
    }
    fmt::print("| {}, seed {} | geometric mean {:.2f}× {} | worst:{} |\n", title, seed,
               std::exp(logs / static_cast<double>(shapes.size())), name, worst);
  }
  std::fflush(stdout);
}

template <class T> void time_layouts(product_case c) {
  for (const char* layouts : {"rr", "cr", "cc"}) {
    c.layouts = layouts;
    time_product<T>(c);
  }
}

template <class T> void time_gpu(chart& rates) {
  const bool nvidia = tilia::current_device().platform().contains("NVIDIA");
  const std::string vendor = nvidia ? "cuBLAS" : "CLBlast";
  for (std::size_t n = 128; n <= 16384; n *= 2)
    time_product<T>(square(n, n <= 4096 ? vendor + " CLBlast ViennaCL" : vendor), &rates);
  time_layouts<T>(square(4096, vendor));
  time_product<T>(square(4097, vendor));
  time_product<T>({6144, 6144, 6144, vendor, "cr", data::uniform, true});
  time_product<T>({8192, 8192, 8192, vendor, "rc", data::spread});
  if (std::is_same_v<T, float>) {
    for (const data entries : {data::subnormal, data::half_zeros, data::triangular})
      time_product<T>({8192, 8192, 8192, vendor, "rc", entries});
    time_product<T>(
        {8192, 8192, 8192, vendor, "rc", data::uniform, false, tilia::product_method::mma});
  }
  time_product<T>({8192, 8192, 8192, "CLBlast ViennaCL", "rc", data::uniform, false,
                   tilia::product_method::packed});
  time_random_shapes<T>(16384, 0, nvidia ? "cuBLAS CLBlast" : vendor);
}

template <class T> void time_cpu(chart& rates) {
  for (std::size_t n = 128; n <= 4096; n *= 2)
    time_product<T>(
        square(n, n <= 512 ? "OpenBLAS Eigen CLBlast ViennaCL uBLAS" : "OpenBLAS Eigen"), &rates);
  time_layouts<T>(square(2048, "OpenBLAS"));
  time_random_shapes<T>(4096, 1e7, "OpenBLAS CLBlast ViennaCL");
}

template <class T> chart time_all() {
  chart rates{
      fmt::format("{}, {} on {}", type_name<T>, rate_unit(), tilia::current_device().name()), {}};
  (on_gpu() ? time_gpu<T> : time_cpu<T>)(rates);
  return rates;
}

} // namespace
} // namespace benchmarks

void benchmarks::time_cases() {
  const std::vector charts{time_all<float>(), time_all<double>()};
  if (const std::string path = option("plot"); !path.empty())
    write_plot(path, charts);
}
