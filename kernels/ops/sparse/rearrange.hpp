// Products and transposes of sparse matrices. A GPU makes those that suit it, and the host the
// others.
#pragma once

#include "runtime/execution.hpp"

#include <tilia/detail/sparse.hpp>

namespace tilia::detail {

/// The operands have one type, and sizes that fit.
sparse_pointer sparse_product(execution& run, const sparse_data& a, const sparse_data& b);

/// It is not kept with `a`, though its pattern is kept with that of `a`.
std::shared_ptr<sparse_data> sparse_transposed(execution& run, const sparse_data& a);

} // namespace tilia::detail
