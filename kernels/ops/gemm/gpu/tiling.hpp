// The parameters of tiled.cl, and which of them suit a device and a shape.
#pragma once

#include "ops/gemm/methods.hpp"

#include <tilia/tuning.hpp>

#include <optional>
#include <vector>

namespace tilia::detail {

struct tiling {
  extent tile;
  extent group;
  index depth;
  index slices = 1;

  index threads() const { return group.rows * group.columns * slices; }
  /// How many of its rows of sums a work-item passes through local memory at a time.
  index round() const;
  index local_numbers() const;
  /// Whether the tiling can read packed operands, which each work-item moves in whole vectors.
  bool suits_packing(index number_bytes) const;
  /// Whether its warps can multiply on the f64 tensor instruction, with no packing.
  bool suits_tensor_cores(const device_profile& device, const product_shape& shape) const;
  /// Whether the last group of each tile adds up so many parts of a split-k, in place of a second
  /// kernel.
  bool joins(index parts, const device_profile& device, const product_shape& shape) const;
};

/// The tiling that some parameters name, if they are complete and make a kernel that the device can
/// run.
std::optional<tiling> tiling_from(const tuning& parameters, const device_profile& device,
                                  index number_bytes);

std::vector<tuning> tilings_to_try(const device_profile& device, index number_bytes);

/// A tiling, and the number of parts of its split-k.
struct tiled_choice {
  tiling tiles;
  index split_k;
  /// An estimate, beyond the time of a launch.
  double microseconds = 0;
};

/// How a kernel gets its stages.
enum class reading { direct, packed };

/// The tilings that the device's limits allow, best first. `tuned` is for large products.
std::vector<tiled_choice> tiled_choices(const device_profile& device, const product_shape& shape,
                                        const tuning& tuned, reading how);

} // namespace tilia::detail
