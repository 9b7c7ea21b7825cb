#pragma once

#include "ops/gemm/product.hpp"

#include <memory>

namespace tilia::detail {

/// How the operands are cut up. See pack.cl.
struct packing {
  /// The rows in a panel of A, and of B: those of a tile of C, and its columns.
  extent tile;
  index chunk;
  /// The side of the square that one work-group copies.
  index block = 32;
  bool a_in_fragments = false;
  /// The depth is padded to a multiple of this, and of the block.
  index stage = 1;
};

struct packed_operands {
  std::shared_ptr<const buffer> a;
  std::shared_ptr<const buffer> b;
  /// The depth, with its padding.
  index depth;
};

/// Ends and queues a call of a packing kernel, which writes `bytes_each` for a number.
packed_operands pack_by(kernel_call& call, std::string_view file, const product& work,
                        const packing& format, index bytes_each);

/// Queues copies of the operands, with their numbers as they are.
packed_operands pack(const product& work, const packing& format);

} // namespace tilia::detail
