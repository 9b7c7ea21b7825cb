// The vendor's operations on vectors of floats.
#pragma once

#include <cstddef>
#include <functional>

namespace benchmarks {

/// Each waits for its result.
struct vector_jobs {
  std::function<void()> updates;
  std::function<void()> inner_product;
};

/// Gives the jobs for a length, with so many updates in a row. It is set if cuBLAS is installed.
inline std::function<vector_jobs(std::size_t, int)>& cublas_vectors() {
  static std::function<vector_jobs(std::size_t, int)> prepare;
  return prepare;
}

} // namespace benchmarks
