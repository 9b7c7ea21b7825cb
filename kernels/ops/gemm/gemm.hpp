#pragma once

#include "ir/step.hpp"
#include "ops/gemm/methods.hpp"
#include "runtime/execution.hpp"

namespace tilia::detail {

/// The best method that works on the device.
product_method method_for(execution& run, const product_shape& shape);

/// Queues a step whose core is a matrix product.
void multiply(execution& run, const output& work, product_method method);
void multiply(execution& run, const output& work);

} // namespace tilia::detail
