// Times eigenvalues, the SVD and the FFT beside each peer. Arguments choose the cases whose titles
// contain them.
#include "peers/spectral_peer.hpp"
#include "timing.hpp"

#include <fmt/core.h>
#include <tilia/tilia.hpp>

#include <array>
#include <complex>
#include <limits>
#include <stdexcept>

namespace benchmarks {
namespace {

using tilia::matrix;
using tilia::vector;

template <class T>
void report_beside(const std::string& title, const std::function<void()>& ours,
                   const spectral_job<T>& job) {
  const bool nvidia = tilia::current_device().platform().contains("NVIDIA");
  std::vector<contender> contenders{finished("Tilia", ours)};
  for (const spectral_peer& rival : peers<spectral_peer>())
    if (rival.name == (nvidia ? "CUDA" : "OpenBLAS") && wanted_peer(rival.name))
      if (const auto run = std::get<spectral_preparer<T>>(rival.prepare)(job))
        contenders.push_back({rival.name, run});
  report(title, contenders, 0, "ms");
}

/// A·right = left·diag(values), by LAPACK's ratio.
template <class T>
void check(const std::string& title, const matrix<T>& a, const matrix<T>& left,
           const vector<T>& values, const matrix<T>& right) {
  const T unit = norm_1(a) * static_cast<T>(a.size1()) * std::numeric_limits<T>::epsilon();
  if (!(norm_1(prod(a, right) - prod(left, diag(values))) < 30 * unit))
    throw std::runtime_error(title + " is wrong");
}

template <class T> void time_decomposition(spectral_task task, std::size_t n) {
  constexpr std::array names{"eigh", "eigvalsh", "svd"};
  const std::string title =
      fmt::format("{} {} {}", type_name<T>, names.at(static_cast<std::size_t>(task)), n);
  if (!wanted(title))
    return;
  matrix<T> a = tilia::random_matrix<T>(n, n, 1, tilia::normal());
  if (task != spectral_task::svd)
    a += trans(a);
  std::vector<T> entries;
  copy(reshape(trans(a), n * n), entries);
  tilia::eigenpairs<vector<T>, matrix<T>> pairs;
  tilia::singular_triplets<vector<T>, matrix<T>> triplets;
  const auto ours = [&] {
    if (task == spectral_task::eigh)
      pairs = eigh(a);
    else if (task == spectral_task::svd)
      triplets = svd(a);
    else
      eigvalsh(a);
  };
  report_beside<T>(title, ours, {task, n, entries.data()});
  if (task == spectral_task::eigh)
    check(title, a, pairs.vectors, pairs.values, pairs.vectors);
  if (task == spectral_task::svd)
    check(title, a, triplets.left, triplets.values, triplets.right);
}

template <class T> void time_tall_svd(std::size_t m, std::size_t n) {
  const std::string title = fmt::format("{} tall svd {}x{}", type_name<T>, m, n);
  if (!wanted(title))
    return;
  const matrix<T> a = tilia::random_matrix<T>(m, n, 1, tilia::normal());
  report(title, {finished("Tilia", [&] { svd(a); })}, 0, "ms");
}

template <class T> void time_fft(std::size_t n) {
  const std::string title = fmt::format("{} fft {}", type_name<T>, n);
  if (!wanted(title))
    return;
  const vector<std::complex<T>> x = tilia::random_vector<T>(n, 1);
  std::vector<std::complex<T>> entries;
  copy(x, entries);
  vector<std::complex<T>> y;
  report_beside<T>(title, [&] { y = fft(x); },
                   {spectral_task::fft, n, reinterpret_cast<const T*>(entries.data())});
}

template <class T> void time_all() {
  using sizes = std::vector<std::size_t>;
  for (const std::size_t n : on_gpu() ? sizes{1024, 4096, 8192, 16384} : sizes{300, 3000})
    for (const auto task : {spectral_task::eigh, spectral_task::eigvalsh, spectral_task::svd})
      time_decomposition<T>(task, n);
  time_tall_svd<T>(on_gpu() ? 1'000'000 : 50'000, 256);
  for (const std::size_t n : {1UZ << 24U, 30'000'000UZ})
    time_fft<T>(n);
}

} // namespace
} // namespace benchmarks

void benchmarks::time_cases() {
  time_all<float>();
  time_all<double>();
}
