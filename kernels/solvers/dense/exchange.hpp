// Exchanges of rows. detail/factor.hpp declares `exchange_rows`, for any number of them.
#pragma once

#include "runtime/execution.hpp"
#include "solvers/dense/halving.hpp"

#include <tilia/detail/factor.hpp>

namespace tilia::detail {

/// Queues the exchanges `steps`, of at most `width`, in all the columns but those `left_out`.
void queue_exchanges(execution& run, const view& a, const buffer& exchanges, interval steps,
                     interval left_out, index width);

/// Throws `shape_error` unless these are the exchanges of so many rows.
void check_exchanges(const pivots& exchanges, index rows);

/// Queues all of a matrix's exchanges, or undoes them.
void exchange_on_device(execution& run, const pivots& exchanges, const view& entries,
                        bool backwards);

/// Does the exchanges of the first few rows, at most `width`, wherever the matrix is.
void exchange_few_rows(const run_options& options, const pivots& exchanges, const view& a,
                       index width);

} // namespace tilia::detail
