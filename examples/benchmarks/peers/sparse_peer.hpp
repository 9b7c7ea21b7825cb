// Other libraries' sparse products.
#pragma once

#include "registry.hpp"

#include <functional>
#include <utility>
#include <vector>

namespace benchmarks {

enum class sparse_task { times_dense, times_itself, from_triplets };

/// A square matrix as CSR arrays, and so many columns of a row-major matrix.
template <class T> struct sparse_job {
  std::vector<int> row_starts{0};
  std::vector<int> columns;
  std::vector<T> values;
  std::vector<T> dense;
  int dense_columns = 1;
  sparse_task task = sparse_task::times_dense;

  int order() const { return static_cast<int>(row_starts.size() - 1); }

  /// The entries, with the last rows first.
  template <class Triplet> std::vector<Triplet> triplets() const {
    std::vector<Triplet> all;
    for (std::size_t row = row_starts.size() - 1, place = values.size(); row-- > 0;)
      for (; std::cmp_greater(place, row_starts[row]); --place)
        all.emplace_back(static_cast<int>(row), columns[place - 1], values[place - 1]);
    return all;
  }
};

/// Gives a function that multiplies and waits, or none if the peer has no such product.
template <class T>
using sparse_preparer = std::function<std::function<void()>(const sparse_job<T>&)>;

using sparse_peer = real_peer<sparse_preparer>;

} // namespace benchmarks
