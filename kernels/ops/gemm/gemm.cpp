#include "ops/gemm/gemm.hpp"

#include "ops/gemm/cpu/blocked.hpp"
#include "ops/gemm/gpu/tiled.hpp"
#include "ops/gemm/nvidia/tensor.hpp"
#include "ops/gemm/self_check.hpp"

#include <tilia/settings.hpp>

#include <algorithm>

namespace tilia::detail {

product_method method_for(context& device, const product_shape& shape) {
  const std::vector<product_method> methods =
      candidate_methods(device.profile(), shape, current_settings().preferred_method);
  return *std::find_if(methods.begin(), methods.end(), [&](product_method method) {
    return !uses_tensor_cores(method) || passes_self_check(device, method, shape.stored);
  });
}

void multiply(context& device, const step& work, product_method method) {
  if (uses_tensor_cores(method))
    multiply_on_tensor_cores(device, work, method);
  else if (method == product_method::cpu)
    multiply_blocked(device, work, device.profile().vector_bytes);
  else
    multiply_tiled(device, work, method == product_method::packed);
}

void multiply(context& device, const step& work) {
  multiply(device, work, method_for(device, shape_of(work)));
}

} // namespace tilia::detail
