#pragma once

#include "ir/step.hpp"
#include "runtime/context.hpp"

#include <cstddef>

namespace tilia::detail {

/// The cpu back end, on vectors of `vector_bytes`.
void multiply_blocked(context& device, const step& work, std::size_t vector_bytes);

} // namespace tilia::detail
