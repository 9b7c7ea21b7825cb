#pragma once

#include "ops/gemm/methods.hpp"

namespace tilia::detail {

/// Every tile on tensor cores has this many columns.
constexpr index tensor_tile_columns = 128;

struct tensor_tile {
  index rows;
  /// The depth of each part, which is all of it if it is not cut.
  index part_depth;
  /// An estimate for the whole product, as `tiled_choice::microseconds`.
  double microseconds;
};

/// The height of tile that suits a shape.
tensor_tile tensor_tile_for(const device_profile& device, const product_shape& shape,
                            product_method method);

} // namespace tilia::detail
