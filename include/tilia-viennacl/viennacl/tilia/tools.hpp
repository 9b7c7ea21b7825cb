#pragma once

#include <chrono>
#include <random>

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

} // namespace viennacl::tools
