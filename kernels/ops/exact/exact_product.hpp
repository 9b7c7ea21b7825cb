// The exact engine: products of integers and of residues, made of products of 8-bit digits.
#pragma once

#include "ir/step.hpp"
#include "ops/exact/encoding.hpp"
#include "runtime/execution.hpp"

namespace tilia::detail {

/// Whether a step's core is a product of residues, or one of integers that the engine does faster
/// than the device's own multiplications.
bool suits_exact_engine(execution& run, const output& work);

workspace_rates exact_workspace(execution& run, const output& work);

/// Queues a step whose core is a product of integers or residues. With an encoding by remainders,
/// the core may also take 64-bit integers and give their whole sums, below 2¹²⁷, as doubles.
void multiply_exactly(execution& run, output work, const std::optional<encoding>& given = {});

} // namespace tilia::detail
