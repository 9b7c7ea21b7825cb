// The portable gpu back end.
#pragma once

#include "ops/gemm/gpu/tiling.hpp"
#include "ops/gemm/product.hpp"

namespace tilia::detail {

void multiply_tiled(execution& run, const output& work, bool packed);

/// Queues the direct kernel so that it runs only if the first word of `verdict` is 0 by then.
void multiply_tiled_unless(const product& work, const buffer& verdict, index part_depth);

/// Queues a direct product with a given tiling. False if the device refuses its size of group.
bool multiply_direct(const product& work, const tiled_choice& choice);

} // namespace tilia::detail
