// Other libraries' sparse products.
#pragma once

#include "registry.hpp"

#include <functional>
#include <vector>

namespace benchmarks {

/// A square matrix as CSR arrays, times so many columns of a row-major matrix, or times itself if
/// that is 0.
template <class T> struct sparse_job {
  std::vector<int> row_starts{0};
  std::vector<int> columns;
  std::vector<T> values;
  std::vector<T> dense;
  int dense_columns = 1;

  int order() const { return static_cast<int>(row_starts.size() - 1); }
};

/// Gives a function that multiplies and waits, or none if the peer has no such product.
template <class T>
using sparse_preparer = std::function<std::function<void()>(const sparse_job<T>&)>;

using sparse_peer = real_peer<sparse_preparer>;

} // namespace benchmarks
