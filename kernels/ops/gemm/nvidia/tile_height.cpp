#include "ops/gemm/nvidia/tile_height.hpp"

#include "runtime/rounding.hpp"

namespace tilia::detail {
namespace {

/// The rows that each multiprocessor gets through, with tiles of so many.
index rows_each(index rows, const device_profile& device, const product_shape& shape) {
  return rows * parts_in(parts_in(shape.m, rows) * parts_in(shape.n, tensor_tile_columns),
                         static_cast<index>(device.limits.compute_units));
}

/// Further launches, passes over the operands, and waves of tiles, as fitted on an H200.
tensor_tile timed(index rows, const device_profile& device, const product_shape& shape) {
  const auto k = static_cast<double>(shape.k);
  const double entries = static_cast<double>(shape.m + shape.n) * k;
  const double waves = static_cast<double>(rows_each(rows, device, shape)) / 128;
  if (shape.stored == element_type::float64)
    return {rows,
            5 + 3.4e-6 * entries + waves * (4 + (0.066 + 0.27 / static_cast<double>(rows)) * k)};
  if (shape.stored != element_type::float32)
    return {rows, 5 + 2e-6 * entries + waves * (4 + 0.007 * k)};
  const double each_level = shape.k >= 256 ? 0.014 : 0.028; // less deep data is never level
  return {rows, std::max(18 + 3.2e-6 * entries + waves * (5 + each_level * k), 32.)};
}

} // namespace

tensor_tile tensor_tile_for(const device_profile& device, const product_shape& shape,
                            product_method method) {
  if (shape.stored == element_type::float64) // low tiles spread a small product over the device
    return std::min({timed(128, device, shape), timed(64, device, shape), timed(32, device, shape)},
                    [](tensor_tile a, tensor_tile b) { return a.microseconds < b.microseconds; });
  // A tall tile moves less data for its work, and so draws less power, which is what limits the
  // rate. It is used where it leaves no more of the device idle, and its padding is slight.
  const bool large = shape.stored != element_type::float32
                         ? shape.m >= 1024 // one piece would wait for the cache
                         : std::min({shape.m, shape.n, shape.k}) >= 3000;
  const bool tall = method == product_method::tensor && large &&
                    20 * rows_each(256, device, shape) <= 21 * rows_each(128, device, shape);
  return timed(tall ? 256 : 128, device, shape);
}

} // namespace tilia::detail
