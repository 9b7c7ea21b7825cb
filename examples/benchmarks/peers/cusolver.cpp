#include "cuda_memory.hpp"
#include "cusolver_handle.hpp"
#include "solver_peer.hpp"

#include <algorithm>

namespace benchmarks {
namespace {

template <class T> std::function<void()> prepare(const solver_job<T>& job) {
  const auto original = on_gpu(job.a, job.n * job.n);
  const auto a = on_gpu<T>(nullptr, job.n * job.n);
  const auto x = on_gpu<T>(nullptr, job.n);
  const auto taus = on_gpu<T>(nullptr, job.n);
  const auto integers = on_gpu<int>(nullptr, job.n + 1); // the status, and the pivots
  const int n = static_cast<int>(job.n);
  constexpr cublasFillMode_t lower = CUBLAS_FILL_MODE_LOWER;
  int room = 0;
  if (job.kind == factorization::lu)
    check_cuda(routine<T>(cusolverDnSgetrf_bufferSize,
                          cusolverDnDgetrf_bufferSize)(cusolver(), n, n, a.get(), n, &room));
  else if (job.kind == factorization::cholesky)
    check_cuda(routine<T>(cusolverDnSpotrf_bufferSize,
                          cusolverDnDpotrf_bufferSize)(cusolver(), lower, n, a.get(), n, &room));
  else
    check_cuda(routine<T>(cusolverDnSgeqrf_bufferSize,
                          cusolverDnDgeqrf_bufferSize)(cusolver(), n, n, a.get(), n, &room));
  const auto scratch = on_gpu<T>(nullptr, static_cast<std::size_t>(std::max(room, 1)));

  const auto wait = [=] {
    int status = 0;
    check_cuda(cudaMemcpy(&status, integers.get(), sizeof status, cudaMemcpyDeviceToHost));
    check_cuda(status);
  };
  const auto solve = [=] {
    check_cuda(cudaMemcpy(x.get(), original.get(), job.n * sizeof(T), cudaMemcpyDeviceToDevice));
    check_cuda(routine<T>(cusolverDnSgetrs, cusolverDnDgetrs)(
        cusolver(), CUBLAS_OP_N, n, 1, a.get(), n, integers.get() + 1, x.get(), n, integers.get()));
    wait();
  };
  const auto factor = [=] {
    check_cuda(
        cudaMemcpy(a.get(), original.get(), job.n * job.n * sizeof(T), cudaMemcpyDeviceToDevice));
    if (job.kind == factorization::lu)
      check_cuda(routine<T>(cusolverDnSgetrf, cusolverDnDgetrf)(
          cusolver(), n, n, a.get(), n, scratch.get(), integers.get() + 1, integers.get()));
    else if (job.kind == factorization::cholesky)
      check_cuda(routine<T>(cusolverDnSpotrf, cusolverDnDpotrf)(
          cusolver(), lower, n, a.get(), n, scratch.get(), room, integers.get()));
    else
      check_cuda(routine<T>(cusolverDnSgeqrf, cusolverDnDgeqrf)(
          cusolver(), n, n, a.get(), n, taus.get(), scratch.get(), room, integers.get()));
    wait();
  };
  return timed_part(job.task, factor, solve);
}

const bool registered =
    register_peer(solver_peer("cuSOLVER", [](const auto& job) { return prepare(job); }));

} // namespace
} // namespace benchmarks
