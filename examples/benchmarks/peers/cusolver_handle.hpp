#pragma once

#include "cuda_memory.hpp"

#include <cusolverDn.h>

namespace benchmarks {

/// It is made at first use, and lasts until the program ends.
inline cusolverDnHandle_t cusolver() {
  static cusolverDnHandle_t handle = nullptr;
  if (handle == nullptr)
    check_cuda(cusolverDnCreate(&handle));
  return handle;
}

} // namespace benchmarks
