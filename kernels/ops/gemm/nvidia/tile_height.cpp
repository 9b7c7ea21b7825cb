#include "ops/gemm/nvidia/tile_height.hpp"

#include "ir/types.hpp"
#include "runtime/rounding.hpp"

#include <algorithm>

namespace tilia::detail {
namespace {

/// The rows that each multiprocessor gets through, with tiles of so many.
index rows_each(index rows, const device_profile& device, const product_shape& shape,
                index parts = 1) {
  return rows * parts_in(shape.stored_tiles({rows, tensor_tile_columns}) * parts,
                         static_cast<index>(device.limits.compute_units));
}

/// Further launches, passes over the operands, and waves of tiles, as fitted on an H200.
tensor_tile timed(index rows, index part_depth, const device_profile& device,
                  const product_shape& shape) {
  const index parts = parts_in(shape.k, part_depth);
  const auto k = static_cast<double>(part_depth);
  const auto entries =
      static_cast<double>(rounded_up(shape.m, rows) + rounded_up(shape.n, tensor_tile_columns)) *
      static_cast<double>(shape.k);
  const double waves = static_cast<double>(rows_each(rows, device, shape, parts)) / 128;
  const double joining =
      parts > 1
          ? 4 + static_cast<double>(parts * shape.m * shape.n * facts(shape.number).bytes) / 3e6
          : 0;
  if (shape.stored == element_type::float64)
    return {rows, part_depth,
            joining + 5 + 5e-6 * entries +
                waves * (4 + (0.066 + 0.27 / static_cast<double>(rows)) * k)};
  if (shape.stored != element_type::float32)
    return {rows, part_depth, joining + 5 + 2e-6 * entries + waves * (4 + 0.007 * k)};
  const double each_level = shape.k >= 256 ? 0.014 : 0.028; // less deep data is never level
  return {rows, part_depth,
          joining + std::max(18 + 3.2e-6 * entries + waves * (5 + each_level * k), 32.)};
}

/// The best cut of the depth. Each part has whole stages, of any method.
tensor_tile best_with(index rows, const device_profile& device, const product_shape& shape,
                      product_method method) {
  constexpr index whole_stages = 192;
  tensor_tile best = timed(rows, shape.k, device, shape);
  const auto units = static_cast<index>(device.limits.compute_units);
  for (index waves = 1;
       waves <= 3 && method == product_method::tensor && shape.number != element_type::four_digits;
       ++waves) {
    const index parts =
        std::clamp<index>(waves * units / shape.stored_tiles({rows, tensor_tile_columns}), 1,
                          most_split_k(shape) / 8 + 1);
    const index part_depth = rounded_up(parts_in(shape.k, parts), whole_stages);
    if (const tensor_tile cut = timed(rows, part_depth, device, shape);
        part_depth < shape.k && cut.microseconds < 0.9 * best.microseconds)
      best = cut;
  }
  return best;
}

} // namespace

tensor_tile tensor_tile_for(const device_profile& device, const product_shape& shape,
                            product_method method) {
  if (shape.stored == element_type::float64) // low tiles spread a small product over the device
    return std::min({best_with(128, device, shape, method), best_with(64, device, shape, method),
                     best_with(32, device, shape, method)},
                    [](tensor_tile a, tensor_tile b) { return a.microseconds < b.microseconds; });
  // A tall tile moves less data for its work, and so draws less power, which is what limits the
  // rate. It is used where it leaves no more of the device idle, and its padding is slight.
  const bool large = shape.stored != element_type::float32
                         ? shape.m >= 1024 // one piece would wait for the cache
                         : std::min({shape.m, shape.n, shape.k}) >= 3000;
  const bool tall = method == product_method::tensor && large &&
                    20 * rows_each(256, device, shape) <= 21 * rows_each(128, device, shape);
  return best_with(tall ? 256 : 128, device, shape, method);
}

} // namespace tilia::detail
