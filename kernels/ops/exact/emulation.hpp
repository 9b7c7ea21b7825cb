// Products of doubles on the exact engine. doc/accuracy.md derives the test and the count of
// moduli.
#pragma once

#include "ir/step.hpp"
#include "ops/gemm/methods.hpp"
#include "runtime/execution.hpp"

namespace tilia::detail {

struct emulation {
  index moduli;
  /// Each row is scaled so that its entries are below 2^bits, and cut to whole numbers.
  int bits;
  /// Three entries in four must have an exponent within this of their row's largest.
  int reach;
};

/// The fewest moduli that serve Gaussian data at this depth, which is at least 256.
emulation emulation_for(index depth);

/// Whether emulation would be so much faster that the operands are worth scanning.
bool emulation_pays(const device_profile& device, const product_shape& shape);

/// Queues a step, if its core is a product of doubles that emulation does faster and as accurately.
/// That takes a scan, for which it waits. If not, it leaves the step as it was.
bool multiply_by_emulation(execution& run, const output& work);

} // namespace tilia::detail
