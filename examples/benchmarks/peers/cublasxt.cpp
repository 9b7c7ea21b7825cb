// NVIDIA's own product for matrices that stay on the host.
#include "cuda_memory.hpp"
#include "peer.hpp"

#include <cublasXt.h>

#include <algorithm>
#include <array>

namespace benchmarks {
namespace {

template <class T> prepared_product<T> prepare(const product_job<T>& job) {
  cublasXtHandle_t made = nullptr;
  check_cuda(cublasXtCreate(&made));
  const std::shared_ptr<cublasXtContext> handle(made, cublasXtDestroy);
  std::array<int, 1> devices{0};
  check_cuda(cublasXtDeviceSelect(made, 1, devices.data()));
  // Large tiles, for the least traffic.
  check_cuda(cublasXtSetBlockDim(made, 8192));
  const auto c = uninitialised<T>(job.m * job.n);
  const auto run = [=] {
    const auto gemm = routine<T>(&cublasXtSgemm, &cublasXtDgemm);
    const T alpha = 1;
    const T beta = 0;
    check_cuda(gemm(handle.get(), job.b_by_rows ? CUBLAS_OP_N : CUBLAS_OP_T,
                    job.a_by_rows ? CUBLAS_OP_N : CUBLAS_OP_T, job.n, job.m, job.k, &alpha, job.b,
                    job.b_pitch(), job.a, job.a_pitch(), &beta, c.get(), job.n));
  };
  return {run, [c, job](T* out) { std::copy_n(c.get(), job.m * job.n, out); }};
}

const bool registered =
    register_peer(peer("cuBLASXt", [](const auto& job) { return prepare(job); }));

} // namespace
} // namespace benchmarks
