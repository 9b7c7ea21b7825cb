// The part of an elimination modulo p that is done on the host: a few columns' pivots.
#pragma once

#include <tilia/detail/view.hpp>

#include <cstdint>
#include <vector>

namespace tilia::detail {

/// An invertible block of a panel, as large as the panel's rank.
struct pivot_block {
  /// The first independent rows, in order.
  std::vector<index> rows;
  /// The first independent columns, in order.
  std::vector<index> columns;
  /// The inverse of the block, row by row.
  std::vector<std::uint64_t> inverse;
  std::uint64_t determinant = 1;
};

/// Reads only as many rows as it needs. p is prime.
pivot_block find_pivots(const view& panel, std::uint64_t p);

} // namespace tilia::detail
