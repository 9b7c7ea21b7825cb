// The blocked, recursive structure of every factorization and solve. It knows nothing of numbers.
#pragma once

#include "ir/term.hpp"
#include "runtime/rounding.hpp"

#include <algorithm>

namespace tilia::detail {

/// The indices from `first` up to, but without, `end`.
struct interval {
  index first;
  index end;

  index size() const { return end - first; }
};

/// Some rows and columns of a view or a term.
template <class Matrix> Matrix part(Matrix whole, interval rows, interval columns) {
  return sliced(std::move(whole),
                window{{rows.size(), columns.size()}, {rows.first, columns.first}});
}

struct block_sizes {
  /// The most steps that one kernel does.
  index leaf;
  /// The most steps whose effect is applied to the rest at once. It bounds the workspace.
  index largest;
};

/// Does `steps` in order: `leaf(few)` does some, and `update(done, rest)` brings later ones up to
/// date with earlier ones. Nearly all the work is in a few large updates, which are products.
template <class Leaf, class Update>
void by_halves(interval steps, block_sizes sizes, const Leaf& leaf, const Update& update) {
  while (steps.size() > sizes.leaf) {
    const index middle =
        steps.first + std::min(rounded_up(steps.size() / 2, sizes.leaf), sizes.largest);
    by_halves({steps.first, middle}, sizes, leaf, update);
    update(interval{steps.first, middle}, interval{middle, steps.end});
    steps.first = middle;
  }
  if (steps.size() > 0)
    leaf(steps);
}

} // namespace tilia::detail
