#pragma once

#include "ir/step.hpp"
#include "runtime/execution.hpp"

#include <cstddef>

namespace tilia::detail {

/// The cpu back end, on vectors of `vector_bytes`.
void multiply_blocked(execution& run, const output& work, std::size_t vector_bytes);

} // namespace tilia::detail
