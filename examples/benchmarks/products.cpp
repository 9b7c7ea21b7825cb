// Times `C = prod(A, B)` beside each peer, on the current device. Arguments choose the cases whose
// titles contain them:   benchmark_products "float 4096" double
#include "peers/peer.hpp"
#include "timing.hpp"

#include <fmt/core.h>
#include <tilia/tilia.hpp>

#include <algorithm>
#include <cmath>
#include <exception>
#include <limits>
#include <memory>
#include <random>
#include <stdexcept>

namespace benchmarks {
namespace {

struct product_case {
  std::size_t m;
  std::size_t n;
  std::size_t k;
  /// The names of the peers to time, or their first words.
  std::string rivals;
  /// 'r' for row-major or 'c' for column-major: A, then B.
  std::string layouts = "rc";
  /// Entries spread over twenty binades, so that they are not "level".
  bool spread = false;
  bool accumulate = false;
  tilia::product_method method = tilia::product_method::automatic;
};

product_case square(std::size_t n, const std::string& rivals) { return {n, n, n, rivals}; }

/// At least `count` entries, uniform in [-1, 1) before they are spread.
template <class T> const std::vector<T>& random_entries(std::size_t count, bool spread) {
  static std::array<std::vector<T>, 2> pools;
  static std::mt19937_64 random(std::random_device{}());
  std::vector<T>& pool = pools.at(spread ? 1 : 0);
  pool.reserve(count);
  while (pool.size() < count) {
    const auto bits = static_cast<std::int64_t>(random());
    const auto divisor = static_cast<double>(spread ? 1 << (bits & 1023) % 20 : 1);
    pool.push_back(static_cast<T>(static_cast<double>(bits) * 0x1p-63 / divisor));
  }
  return pool;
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
  std::vector<T> c(job.m * job.n);
  prepared.run();
  prepared.fetch(c.data());
  for (std::size_t sample = 0; sample < 100; ++sample) {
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
    if (!(std::abs(c[i * job.n + j] - sum) <= 32 * std::numeric_limits<T>::epsilon() * magnitude))
      throw std::runtime_error(fmt::format("{} is wrong at ({}, {})", name, i, j));
  }
  return {name, prepared.run};
}

template <class T> std::string title_of(const product_case& c) {
  return fmt::format("{} {} {}{}{}{}", std::is_same_v<T, float> ? "float" : "double",
                     c.m == c.n && c.n == c.k ? fmt::format("{}", c.m)
                                              : fmt::format("{}×{}×{}", c.m, c.n, c.k),
                     c.layouts, c.spread ? ", spread" : "", c.accumulate ? ", +=" : "",
                     c.method == tilia::product_method::packed ? ", portable" : "");
}

bool is_listed(const std::string& peer_name, const std::string& list) {
  return (' ' + list).find(' ' + peer_name.substr(0, peer_name.find(' '))) != std::string::npos;
}

template <class T> void time_product(const product_case& c) {
  const std::string title = title_of<T>(c);
  if (!wanted(title + " |"))
    return;
  const T* const entries = random_entries<T>((c.m + c.n) * c.k, c.spread).data();
  const product_job<T> job{
      c.m,         c.n, c.k, entries, entries + c.m * c.k, c.layouts[0] == 'r', c.layouts[1] == 'r',
      c.accumulate};
  std::vector<contender> contenders{checked("Tilia", job, prepare_tilia(job, c.method))};
  for (const peer& rival : peers())
    if (is_listed(rival.name, c.rivals) && wanted_peer(rival.name))
      contenders.push_back(checked(rival.name, job, std::get<preparer<T>>(rival.prepare)(job)));
  const bool on_gpu = tilia::current_device().type() == tilia::device_type::gpu;
  const double operations = 2 * static_cast<double>(c.m * c.n) * static_cast<double>(c.k);
  report(title, contenders, operations * (on_gpu ? 1e-12 : 1e-9), on_gpu ? "TFLOP/s" : "GFLOP/s");
}

template <class T> void time_layouts(product_case c) {
  for (const char* layouts : {"rc", "rr", "cr", "cc"}) {
    c.layouts = layouts;
    time_product<T>(c);
  }
}

/// Shapes that nothing was tuned to.
template <class T>
void time_random_shapes(std::size_t least, std::size_t most, const std::string& rivals) {
  std::random_device random;
  std::uniform_int_distribution<std::size_t> size(least, most);
  for (const char* layouts : {"rr", "cc"})
    time_product<T>({size(random), size(random), size(random), rivals, layouts});
}

template <class T> void time_gpu() {
  const bool nvidia = tilia::current_device().platform().find("NVIDIA") != std::string::npos;
  const std::string vendor = nvidia ? "cuBLAS" : "CLBlast";
  for (const std::size_t n : {400U, 1024U})
    time_product<T>(square(n, vendor + " CLBlast ViennaCL"));
  time_product<T>(square(2048, vendor));
  time_layouts<T>(square(4096, vendor));
  for (const std::size_t n : {4097U, 8192U})
    time_product<T>(square(n, vendor));
  time_product<T>({6144, 6144, 6144, vendor, "cr", false, true});
  if (std::is_same_v<T, float>) {
    for (const std::size_t n : {4096U, 8192U})
      time_product<T>({n, n, n, vendor, "rc", true});
    time_product<T>({6144, 6144, 6144, vendor, "cr", true, true});
  }
  time_random_shapes<T>(2000, 7000, vendor);
  for (const std::size_t n : {4096U, 8192U})
    time_product<T>(
        {n, n, n, "CLBlast ViennaCL", "rc", false, false, tilia::product_method::packed});
}

template <class T> void time_cpu() {
  time_product<T>(square(400, "OpenBLAS Eigen CLBlast ViennaCL uBLAS"));
  time_product<T>(square(1500, "OpenBLAS Eigen CLBlast"));
  time_layouts<T>(square(2048, "OpenBLAS"));
  time_product<T>(square(3072, "OpenBLAS Eigen"));
  time_random_shapes<T>(1500, 4000, "OpenBLAS");
}

} // namespace
} // namespace benchmarks

int main(int argc, char** argv) try {
  benchmarks::start(argc, argv);
  if (tilia::current_device().type() == tilia::device_type::gpu) {
    benchmarks::time_gpu<float>();
    benchmarks::time_gpu<double>();
  } else {
    benchmarks::time_cpu<float>();
    benchmarks::time_cpu<double>();
  }
} catch (const std::exception& failure) {
  std::fprintf(stderr, "%s\n", failure.what());
  return 1;
}
