// ViennaCL's small helpers.
#pragma once

#include <viennacl/tilia/sparse.hpp>

#include <chrono>
#include <random>
#include <vector>

namespace viennacl::tools {

/// Seconds since `start()`.
class timer {
public:
  void start() { start_ = std::chrono::steady_clock::now(); }
  double get() const {
    return std::chrono::duration<double>(std::chrono::steady_clock::now() - start_).count();
  }

private:
  std::chrono::steady_clock::time_point start_ = std::chrono::steady_clock::now();
};

/// One number a call, from a sequence that every generator of a thread shares.
template <class Distribution> struct random_numbers {
  auto operator()() const {
    static thread_local std::mt19937 engine;
    return Distribution()(engine);
  }
};
template <class T> using uniform_random_numbers = random_numbers<std::uniform_real_distribution<T>>;
template <class T> using normal_random_numbers = random_numbers<std::normal_distribution<T>>;

/// Rounds up to a multiple.
template <class Integer> Integer align_to_multiple(Integer number, Integer step) {
  return number % step == 0 ? number : static_cast<Integer>((number / step + 1) * step);
}

/// The five-point Laplacian of a grid, in which point (i, j) is unknown i + j·width.
template <class M> void generate_fdm_laplace(M& a, vcl_size_t width, vcl_size_t height) {
  using T = foreign::entry_t<M>;
  const vcl_size_t order = width * height;
  std::vector<tilia::triplet<T>> entries;
  for (vcl_size_t k = 0; k < order; ++k) {
    entries.emplace_back(k, k, T(4));
    if ((k + 1) % width != 0)
      entries.insert(entries.end(), {{k, k + 1, T(-1)}, {k + 1, k, T(-1)}});
    if (k + width < order)
      entries.insert(entries.end(), {{k, k + width, T(-1)}, {k + width, k, T(-1)}});
  }
  foreign::assign_sparse(a, tilia::sparse_matrix<T>(order, order, entries));
}

} // namespace viennacl::tools
