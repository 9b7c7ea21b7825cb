#pragma once

#include "exec/plan/assign.hpp"
#include "ops/sparse/arrays.hpp"

#include <tilia/detail/sparse.hpp>

#include <map>
#include <vector>

namespace tilia::detail {

/// A sparse matrix, which must outlive the term, times a dense one, in the type of that.
term prod(const sparse_data& a, term x);

/// A dense column of zeros.
handle new_column(element_type type, index length);

/// Gathers an algorithm's assignments until something else must come after them, so that they take
/// as few kernels as they can.
class formula_queue {
public:
  explicit formula_queue(execution& run) : run_(&run) {}

  void set(const view& destination, term value) {
    pending_.push_back({destination, std::move(value)});
  }

  /// Queues what has been gathered, and gives the device for other work.
  execution& flushed();

  /// Zeros, which last as long as the queue. A matrix is column-major.
  view matrix(element_type type, extent size);
  view column(element_type type, index length) { return matrix(type, {length, 1}); }
  view scalar(element_type type);

  /// A new column with that value, which the caller keeps.
  handle computed(term value);

  /// The entries of a term in memory. Unless they are there already, they go to `scratch`.
  view stored(term value, const view& scratch);
  /// The same if the term has a core. One that has none is cheap to compute again.
  term settled(term value, const view& scratch);

  /// Waits for a real number.
  double value_of(term single);

private:
  execution* run_;
  std::vector<assignment> pending_;
  std::vector<handle> kept_;
  /// For each type, the rest of a column that scalars are cut from.
  std::map<element_type, view> free_scalars_;
};

} // namespace tilia::detail
