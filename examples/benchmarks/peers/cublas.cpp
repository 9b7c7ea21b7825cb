#include "cuda_memory.hpp"
#include "peer.hpp"

#include <cublas_v2.h>

namespace benchmarks {
namespace {

cublasHandle_t library() {
  static cublasHandle_t handle = nullptr;
  if (handle == nullptr)
    check_cuda(cublasCreate(&handle));
  return handle;
}

template <class T> prepared_product<T> prepare(const product_job<T>& job) {
  const auto a = on_gpu(job.a, job.m * job.k);
  const auto b = on_gpu(job.b, job.k * job.n);
  const auto c = on_gpu<T>(nullptr, job.m * job.n);
  const auto run = [=] {
    const auto gemm = std::get<std::is_same_v<T, double>>(std::tuple(&cublasSgemm, &cublasDgemm));
    const auto size = [](std::size_t n) { return static_cast<int>(n); };
    const T alpha = 1;
    const T beta = job.accumulate ? 1 : 0;
    // cuBLAS is column-major, so it computes the transpose.
    check_cuda(gemm(library(), job.b_by_rows ? CUBLAS_OP_N : CUBLAS_OP_T,
                    job.a_by_rows ? CUBLAS_OP_N : CUBLAS_OP_T, size(job.n), size(job.m),
                    size(job.k), &alpha, b.get(), size(job.b_pitch()), a.get(), size(job.a_pitch()),
                    &beta, c.get(), size(job.n)));
    check_cuda(cudaDeviceSynchronize());
  };
  const auto fetch = [=](T* out) {
    check_cuda(cudaMemcpy(out, c.get(), job.m * job.n * sizeof(T), cudaMemcpyDeviceToHost));
  };
  return {run, fetch};
}

const bool registered = register_peer("cuBLAS", [](const auto& job) { return prepare(job); });

} // namespace
} // namespace benchmarks
