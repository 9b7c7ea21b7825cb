#include "gemm/gemm.hpp"

#include "gemm/cpu/blocked.hpp"
#include "gemm/gpu/tiled.hpp"
#include "gemm/methods.hpp"
#include "gemm/nvidia/self_check.hpp"
#include "gemm/nvidia/tensor.hpp"

#include <tilia/settings.hpp>

namespace tilia::detail {

void multiply(context& device, const step& work) {
  const product_shape shape = shape_of(work);
  for (const product_method method :
       candidate_methods(device.profile(), shape, current_settings().preferred_method)) {
    if (method == product_method::tensor && !tensor_cores_work(device, shape.number))
      continue;
    if (method == product_method::tensor)
      multiply_on_tensor_cores(device, work);
    else if (method == product_method::cpu)
      multiply_blocked(device, work, device.profile().vector_bytes);
    else
      multiply_tiled(device, work, method == product_method::packed);
    return;
  }
}

} // namespace tilia::detail
