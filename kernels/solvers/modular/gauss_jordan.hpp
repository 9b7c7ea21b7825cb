// Rank-revealing elimination modulo a prime, in which nearly all the work is exact products.
//
// Eliminating some columns is the transform X += G·X[pivot rows], where G has a column for each
// pivot. So an update is one product, and so is the joining of two transforms into one.
#pragma once

#include "runtime/options.hpp"
#include "solvers/dense/halving.hpp"
#include "solvers/modular/pivot_block.hpp"

#include <tilia/detail/handle.hpp>

#include <vector>

namespace tilia::detail {

/// Which rows an elimination clears.
enum class clearing : bool {
  below, ///< enough to find the pivots
  all    ///< which leaves the reduced row echelon form
};

class gauss_jordan {
public:
  /// Eliminates the columns of a copy of `a`, and does the same to a copy of `beside`, if given.
  gauss_jordan(node& a, node* beside, clearing extent_of_work);

  const std::vector<std::size_t>& pivot_columns() const { return pivot_columns_; }

  /// The determinant of the pivots' rows and columns, with the sign of the exchanges of rows.
  std::uint64_t determinant() const { return determinant_; }

  /// Some rows and columns of what `a` and `beside` have become, side by side.
  term result(interval rows, interval columns) const;

private:
  /// A run of columns that has been eliminated, and the rows of its pivots.
  struct transform {
    index first_column;
    interval leading;
  };

  index rank() const { return static_cast<index>(pivot_columns_.size()); }
  interval factors_of(interval leading) const;
  void store(interval rows, interval columns, term value);
  pivot_block search(interval columns);
  void exchange(const std::vector<index>& rows, index first_column);
  void eliminate(interval columns);
  void apply(interval leading, interval columns);
  void update(interval done, interval rest);

  run_options options_ = thread_options();
  handle work_; // a, beside, and the columns of G for one block
  index rows_;
  index columns_;
  clearing clears_;
  index block_rank_ = 0; // the rank when the present block began
  std::vector<transform> transforms_;
  std::vector<std::size_t> pivot_columns_;
  std::uint64_t determinant_ = 1;
};

} // namespace tilia::detail
