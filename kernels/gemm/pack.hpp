#pragma once

#include "gemm/product.hpp"

#include <memory>

namespace tilia::detail {

/// How an operand is cut up. See pack.cl.
struct packing {
  index panel_rows;
  index chunk;
  /// The side of the square that one work-group copies.
  index block = 32;
  bool in_fragments = false;
  /// The depth is padded to a multiple of this, and of the block.
  index stage = 1;
};

index padded_depth(const product& work, const packing& format);

/// The numbers in a packed operand, with its padding.
index packed_count(const product& work, factor which, const packing& format);

/// Ends and queues a call of a packing kernel, whose own arguments have been passed.
void launch_packing(const product& work, factor which, const packing& format, kernel_call& call,
                    std::string_view file);

/// Queues a copy of an operand, with its numbers as they are.
std::shared_ptr<buffer> pack(const product& work, factor which, const packing& format);

} // namespace tilia::detail
