// Exchanges of rows. detail/factor.hpp declares `exchange_rows`, for any number of them.
#pragma once

#include "runtime/execution.hpp"
#include "solvers/dense/halving.hpp"

#include <tilia/detail/factor.hpp>

namespace tilia::detail {

/// Some steps of a list of exchanges that is on a device.
struct panel_exchanges {
  const buffer& pivots;
  interval steps;
  /// The most steps in a panel.
  index width;
  /// If not null, the `permutation::offsets` that are to be kept up to date.
  storage* offsets = nullptr;
};

/// Queues a panel's exchanges, in all the columns but those `left_out`.
void queue_exchanges(execution& run, const view& a, const panel_exchanges& panel,
                     interval left_out);

/// Queues a kernel after which row i is what row `i + offsets[i]` was.
void gather_rows(execution& run, storage& offsets, const view& entries);

/// Throws `shape_error` unless these are the exchanges of so many rows.
void check_exchanges(const pivots& exchanges, index rows);

/// Queues all of a matrix's exchanges, or undoes them.
void exchange_on_device(execution& run, const pivots& exchanges, const view& entries,
                        bool backwards);

/// Does the exchanges of the first few rows, at most `width`, wherever the matrix is.
void exchange_few_rows(const run_options& options, const pivots& exchanges, const view& a,
                       index width);

} // namespace tilia::detail
