#pragma once

#include "ir/types.hpp"
#include "runtime/profile.hpp"

#include <tilia/detail/view.hpp>
#include <tilia/settings.hpp>

#include <algorithm>
#include <vector>

namespace tilia::detail {

/// An m×k by k×n product of real numbers. A complex product is one with n and k doubled.
struct product_shape {
  element_type number;
  index m;
  index n;
  index k;
  index batch_count = 1;
  /// The type of both operands, if that is `half` or `bfloat16`. Else `number`.
  element_type stored = number;
  /// A block of a batch may have one member.
  bool is_batch = batch_count != 1;
  /// The structure of the destination, if that is a triangle. A GPU skips the tiles outside it.
  affine_form triangle = general;

  index all_tiles(extent tile) const;

  /// About how many tiles meet the part of the destination that is stored.
  index stored_tiles(extent tile) const;

  double operations() const {
    return 2 * static_cast<double>(batch_count * m * n) *
           static_cast<double>(k * std::max<index>(1, digits_in(number)));
  }
};

inline bool uses_tensor_cores(product_method method) {
  return method == product_method::tensor || method == product_method::mma;
}

/// Whether a device has the tensor cores that such a method needs.
inline bool has_tensor_cores(const device_profile& device, product_method method) {
  return method == product_method::tensor ? device.compute_capability == 90
                                          : device.compute_capability >= 80;
}

/// The most workspace that a product may use: twice its operands, or a mebibyte if they are small.
index workspace_allowance(const product_shape& shape);

/// The most parts of a split-k: their sums take half of the product's allowance.
index most_split_k(const product_shape& shape);

/// The methods that can do a product, best first. The last one cannot fail its self-check.
std::vector<product_method> candidate_methods(const device_profile& device,
                                              const product_shape& shape, product_method preferred);

} // namespace tilia::detail
