#pragma once

#include "codegen/emitter.hpp"

namespace tilia::detail {

/// The largest parts of an expression whose matrices all run down the columns, for a kernel that
/// goes along the rows. It computes them in their own direction into a square tile, and turns that,
/// so that every access is along memory.
class transposed_operands {
public:
  transposed_operands() = default;
  transposed_operands(const device_profile& device, const node& root, index threads);

  const emitter::inputs& parts() const { return parts_; }
  bool any() const { return !parts_.empty(); }
  /// The side of the tile.
  index side() const { return side_; }

  /// Defines TRANSPOSED, SIDE, a function `transposed_N(i, j)` for each part, and
  /// EACH_TRANSPOSED(f), which is f(N, type) for each.
  void emit(emitter& functions, kernel_call& call) const;

private:
  emitter::inputs parts_;
  index side_ = 1;
};

} // namespace tilia::detail
