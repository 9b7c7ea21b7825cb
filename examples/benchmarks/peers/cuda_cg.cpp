// The usual loop of cuSPARSE and cuBLAS, in which the host reads each inner product.
#include "cuda_sparse.hpp"
#include "krylov_peer.hpp"

#include <cublas_v2.h>

namespace benchmarks {
namespace {

std::function<void()> prepare(const sparse_job<double>& job, krylov method, int iterations) {
  if (method != krylov::cg)
    return {};
  static cublasHandle_t blas = nullptr;
  if (blas == nullptr)
    check_cuda(cublasCreate(&blas));
  const int n = job.order();
  const std::vector ones(static_cast<std::size_t>(n), 1.);
  const auto b = on_gpu(ones.data(), ones.size());
  const auto [x, r, p, q] =
      std::array{on_gpu<double>(nullptr, ones.size()), on_gpu<double>(nullptr, ones.size()),
                 on_gpu<double>(nullptr, ones.size()), on_gpu<double>(nullptr, ones.size())};
  return [=, multiply = cusparse_times_vector(cuda_matrix(job), p, q, CUSPARSE_SPMV_CSR_ALG1)] {
    const auto dot = [&](const auto& u, const auto& v) {
      double sum = 0;
      check_cuda(cublasDdot(blas, n, u.get(), 1, v.get(), 1, &sum));
      return sum;
    };
    const auto add = [&](double factor, const auto& from, const auto& to) {
      check_cuda(cublasDaxpy(blas, n, &factor, from.get(), 1, to.get(), 1));
    };
    for (const auto& copy : {r, p})
      check_cuda(cublasDcopy(blas, n, b.get(), 1, copy.get(), 1));
    double rho = dot(r, r);
    for (int step = 0; step < iterations; ++step) {
      multiply();
      const double alpha = rho / dot(p, q);
      add(alpha, p, x);
      add(-alpha, q, r);
      const double last = std::exchange(rho, dot(r, r));
      const double beta = rho / last;
      check_cuda(cublasDscal(blas, n, &beta, p.get(), 1));
      add(1, r, p);
    }
    check_cuda(cudaDeviceSynchronize());
  };
}

const bool registered = register_peer(krylov_peer{"cuSPARSE", prepare});

} // namespace
} // namespace benchmarks
