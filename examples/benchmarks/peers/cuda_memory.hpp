#pragma once

#include <cuda_runtime_api.h>

#include <cstddef>
#include <memory>
#include <stdexcept>
#include <string>

namespace benchmarks {

/// For the status of any CUDA library: success is 0 in each.
template <class Status> void check_cuda(Status status) {
  if (status != Status())
    throw std::runtime_error("CUDA failed with status " + std::to_string(static_cast<int>(status)));
}

/// A copy of `entries` on the GPU, or zeros if they are null.
template <class T> std::shared_ptr<T> on_gpu(const T* entries, std::size_t count) {
  void* memory = nullptr;
  check_cuda(cudaMalloc(&memory, count * sizeof(T)));
  std::shared_ptr<T> result(static_cast<T*>(memory), cudaFree);
  check_cuda(entries != nullptr
                 ? cudaMemcpy(memory, entries, count * sizeof(T), cudaMemcpyHostToDevice)
                 : cudaMemset(memory, 0, count * sizeof(T)));
  return result;
}

} // namespace benchmarks
