// Other libraries' factorizations. Each is timed with a copy of the matrix, as Tilia's objects are.
#pragma once

#include "registry.hpp"

#include <cstddef>
#include <functional>

namespace benchmarks {

enum class factorization { lu, cholesky, qr };

/// An n×n matrix, column by column.
template <class T> struct solver_job {
  factorization kind;
  std::size_t n;
  const T* a;
};

/// Gives a function that copies the matrix, factors it, and waits.
template <class T>
using solver_preparer = std::function<std::function<void()>(const solver_job<T>&)>;

using solver_peer = real_peer<solver_preparer>;

} // namespace benchmarks
