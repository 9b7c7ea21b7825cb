#pragma once

#include "ir/step.hpp"
#include "runtime/execution.hpp"

#include <tilia/detail/sparse.hpp>

namespace tilia::detail {

/// Queues an output whose core is the rows of `a` from `first_row`, times its right operand.
void multiply_sparse(execution& run, const sparse_data& a, index first_row, const output& work);

} // namespace tilia::detail
