// The portable gpu back end.
#pragma once

#include "gemm/product.hpp"

namespace tilia::detail {

void multiply_tiled(context& device, const step& work, bool packed);

/// Queues the direct kernel so that it runs only if the first word of `verdict` is 0 by then.
void multiply_tiled_unless(const product& work, const buffer& verdict);

} // namespace tilia::detail
