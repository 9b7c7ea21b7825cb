#include "cuda_memory.hpp"
#include "peer.hpp"
#include "typed_peer.hpp"
#include "vector_peer.hpp"

#include <cublas_v2.h>

#include <array>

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
    const auto gemm = routine<T>(&cublasSgemm, &cublasDgemm);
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

/// The 16-bit types are summed in float, as Tilia's are.
std::function<void()> prepare_typed(const typed_job& job) {
  const std::size_t bytes = job.count * job.n * job.n * job.entry_bytes;
  const auto a = on_gpu(static_cast<const char*>(job.entries), bytes);
  const auto b = on_gpu(static_cast<const char*>(job.entries), bytes);
  const auto c = on_gpu<char>(nullptr, bytes);
  return [=] {
    const cudaDataType type =
        std::array{CUDA_R_16F, CUDA_R_16BF, CUDA_R_32F, CUDA_C_32F, CUDA_C_64F}.at(
            static_cast<std::size_t>(job.type));
    const bool wide = type == CUDA_C_64F;
    const cuFloatComplex one{1, 0};
    const cuDoubleComplex wide_one{1, 0};
    const cuDoubleComplex zero{0, 0};
    const auto n = static_cast<int>(job.n);
    const auto step = static_cast<long long>(job.n) * n;
    check_cuda(cublasGemmStridedBatchedEx(
        library(), CUBLAS_OP_N, CUBLAS_OP_N, n, n, n,
        wide ? static_cast<const void*>(&wide_one) : &one, b.get(), type, n, step, a.get(), type, n,
        step, &zero, c.get(), type, n, step, static_cast<int>(job.count),
        wide ? CUBLAS_COMPUTE_64F : CUBLAS_COMPUTE_32F, CUBLAS_GEMM_DEFAULT));
    check_cuda(cudaDeviceSynchronize());
  };
}

vector_jobs prepare_vectors(std::size_t length, int in_a_row) {
  const auto x = on_gpu<float>(nullptr, length);
  const auto y = on_gpu<float>(nullptr, length);
  const auto n = static_cast<int>(length);
  return {[=] {
            const float alpha = 0.5F;
            for (int turn = 0; turn < in_a_row; ++turn)
              check_cuda(cublasSaxpy(library(), n, &alpha, x.get(), 1, y.get(), 1));
            check_cuda(cudaDeviceSynchronize());
          },
          [=] {
            float product = 0;
            check_cuda(cublasSdot(library(), n, x.get(), 1, y.get(), 1, &product));
          }};
}

const bool registered_vectors = static_cast<bool>(cublas_vectors() = prepare_vectors);
const bool registered_typed = static_cast<bool>(cublas_typed() = prepare_typed);
const bool registered = register_peer(peer("cuBLAS", [](const auto& job) { return prepare(job); }));

} // namespace
} // namespace benchmarks
