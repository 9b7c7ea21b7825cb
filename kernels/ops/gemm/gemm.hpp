#pragma once

#include "ir/step.hpp"
#include "ops/gemm/methods.hpp"
#include "runtime/context.hpp"

namespace tilia::detail {

/// The best method that works on the device.
product_method method_for(context& device, const product_shape& shape);

/// Queues a step whose core is a matrix product.
void multiply(context& device, const step& work, product_method method);
void multiply(context& device, const step& work);

} // namespace tilia::detail
