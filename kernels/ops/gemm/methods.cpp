#include "ops/gemm/methods.hpp"

#include "ir/types.hpp"
#include "ops/gemm/gpu/tiling.hpp"
#include "ops/gemm/nvidia/tile_height.hpp"
#include "runtime/memory_limit.hpp"
#include "runtime/rounding.hpp"

#include <algorithm>
#include <utility>

namespace tilia::detail {
namespace {

// Every packed method works in panels of this many rows, and stages of at most this depth.
constexpr index panel_rows = 128;
constexpr index deepest_stage = 64;

// Below this, the bound of the plain loop is tighter than the rounding of the tensor cores.
constexpr index least_split_depth = 128;

bool packed_copies_fit(const device_profile& device, const product_shape& shape, index bytes_each) {
  const index line = rounded_up(shape.k, deepest_stage) * bytes_each;
  const index a = rounded_up(shape.m, panel_rows) * line;
  const index b = rounded_up(shape.n, panel_rows) * line;
  return a + b <= workspace_allowance(shape) * 15 / 16 && // the rest is for the scan
         std::cmp_less_equal(std::max(a, b), device.limits.largest_allocation);
}

bool tensor_cores_can_run(product_method method, const device_profile& device,
                          const product_shape& shape) {
  const bool hopper = method == product_method::tensor;
  if (!has_tensor_cores(device, method))
    return false;
  if (shape.number == element_type::float32) // as three 2-byte pieces at the most
    return shape.k >= least_split_depth &&
           packed_copies_fit(device, shape, shape.stored == shape.number ? 6 : 2);
  return (shape.number == element_type::four_digits ||
          (hopper && shape.number == element_type::float64)) &&
         packed_copies_fit(device, shape, facts(shape.number).bytes);
}

bool can_run(product_method method, const device_profile& device, const product_shape& shape) {
  if (method == product_method::cpu)
    return device.type == device_type::cpu;
  if (!shape.is_batch && uses_tensor_cores(method))
    return tensor_cores_can_run(method, device, shape);
  if (!shape.is_batch && method == product_method::packed)
    return packed_copies_fit(device, shape, facts(shape.number).bytes);
  return method == product_method::direct;
}

/// Packing takes launches and a pass over memory, and its large tiles must still fill the device.
bool pays(product_method method, const device_profile& device, const product_shape& shape) {
  const index tiles = parts_in(shape.m, panel_rows) * parts_in(shape.n, panel_rows);
  const auto units = static_cast<index>(device.limits.compute_units);
  if (uses_tensor_cores(method) && shape.number == element_type::four_digits)
    return tiles >= 4; // the portable kernel is fifty times slower
  // A GeForce's tensor cores have twice the rate of its plain units, and a split takes three
  // products.
  if (method == product_method::mma && shape.stored == element_type::float32 &&
      device.name.contains("GeForce"))
    return false;
  if (uses_tensor_cores(method))
    return shape.operations() >= 1e8 &&
           tensor_tile_for(device, shape, method).microseconds <
               tiled_choices(device, shape, {}, reading::direct).at(0).microseconds;
  if (method == product_method::packed)
    return std::min(shape.m, shape.n) >= 1024 && shape.k >= 256 && tiles >= units;
  return true;
}

} // namespace

index product_shape::all_tiles(extent tile) const {
  return parts_in(m, tile.rows) * parts_in(n, tile.columns) * batch_count;
}

index product_shape::stored_tiles(extent tile) const {
  const index longer = std::max(tile.rows, tile.columns);
  const index squares = triangle.down != 0 ? std::min(m, n) / longer : 0;
  return all_tiles(tile) -
         squares * (squares - 1) / 2 * longer * longer / (tile.rows * tile.columns);
}

index workspace_allowance(const product_shape& shape) {
  const double operands = static_cast<double>(shape.m + shape.n) * static_cast<double>(shape.k) *
                          static_cast<double>(facts(shape.number).bytes);
  const double least = std::min(0x1p20, static_cast<double>(memory_limit()) / 8);
  return static_cast<index>(std::clamp(2 * operands, least, 0x1p56));
}

index most_split_k(const product_shape& shape) {
  const index sums_bytes = shape.m * shape.n * facts(shape.number).bytes;
  return shape.is_batch ? 1 : std::max<index>(1, workspace_allowance(shape) / 2 / sums_bytes);
}

std::vector<product_method> candidate_methods(const device_profile& device,
                                              const product_shape& shape,
                                              product_method preferred) {
  std::vector<product_method> methods;
  if (can_run(preferred, device, shape))
    methods.push_back(preferred);
  for (const product_method method :
       {product_method::cpu, product_method::tensor, product_method::mma, product_method::packed,
        product_method::direct})
    if (method != preferred && can_run(method, device, shape) && pays(method, device, shape))
      methods.push_back(method);
  return methods;
}

} // namespace tilia::detail
