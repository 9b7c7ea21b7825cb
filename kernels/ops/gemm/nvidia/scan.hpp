#pragma once

#include "ops/gemm/product.hpp"

#include <memory>

namespace tilia::detail {

/// What a scan leaves on the device. See verdict.cl.
struct scan_result {
  std::shared_ptr<const buffer> verdict;
  /// The power of two by which each row of A, and then of B, is divided.
  std::shared_ptr<const buffer> scales;
  /// For each panel, the part of the depth outside which it has only zeros. Packing fills them in.
  std::shared_ptr<const buffer> spans;
};

/// Queues the kernels that find which method is safe for the operands of a float product.
scan_result scan(const product& work);

} // namespace tilia::detail
