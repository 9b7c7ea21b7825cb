// The vendor's product for the other element types, and for batches.
#pragma once

#include <cstddef>
#include <functional>

namespace benchmarks {

enum class entry_type { half, bfloat16, real, complex, double_complex };

/// `count` products of n×n matrices that lie one after another.
struct typed_job {
  entry_type type;
  std::size_t entry_bytes;
  std::size_t n;
  std::size_t count;
  const void* entries;
};

/// Gives a function that multiplies and waits. It is set if cuBLAS is installed.
inline std::function<std::function<void()>(const typed_job&)>& cublas_typed() {
  static std::function<std::function<void()>(const typed_job&)> prepare;
  return prepare;
}

} // namespace benchmarks
