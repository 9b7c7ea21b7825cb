#include "cuda_memory.hpp"
#include "cusolver_handle.hpp"
#include "spectral_peer.hpp"

#include <cufft.h>

#include <cstdint>
#include <vector>

namespace benchmarks {
namespace {

/// The plan lasts until the program ends.
template <class T> std::function<void()> transform(const spectral_job<T>& job) {
  using complex = std::conditional_t<std::is_same_v<T, float>, cufftComplex, cufftDoubleComplex>;
  const auto in = on_gpu(reinterpret_cast<const complex*>(job.a), job.n);
  const auto out = on_gpu<complex>(nullptr, job.n);
  cufftHandle plan = 0;
  check_cuda(cufftPlan1d(&plan, static_cast<int>(job.n),
                         std::is_same_v<T, float> ? CUFFT_C2C : CUFFT_Z2Z, 1));
  return [=] {
    check_cuda(routine<T>(cufftExecC2C, cufftExecZ2Z)(plan, in.get(), out.get(), CUFFT_FORWARD));
    check_cuda(cudaDeviceSynchronize());
  };
}

/// By syevd or gesvdp.
template <class T> std::function<void()> decompose(const spectral_job<T>& job) {
  constexpr cudaDataType type = std::is_same_v<T, float> ? CUDA_R_32F : CUDA_R_64F;
  const auto n = static_cast<std::int64_t>(job.n);
  const bool is_svd = job.task == spectral_task::svd;
  const auto original = on_gpu(job.a, job.n * job.n);
  const auto a = on_gpu<T>(nullptr, job.n * job.n);
  const auto values = on_gpu<T>(nullptr, job.n);
  const auto u = on_gpu<T>(nullptr, is_svd ? job.n * job.n : 1);
  const auto v = on_gpu<T>(nullptr, is_svd ? job.n * job.n : 1);
  const auto status = on_gpu<int>(nullptr, 1);
  const cusolverEigMode_t mode =
      job.task == spectral_task::eigvalsh ? CUSOLVER_EIG_MODE_NOVECTOR : CUSOLVER_EIG_MODE_VECTOR;
  const auto eigh = [=](auto call, auto... workspace) {
    check_cuda(call(cusolver(), nullptr, mode, CUBLAS_FILL_MODE_LOWER, n, type, a.get(), n, type,
                    values.get(), type, workspace...));
  };
  const auto svd = [=](auto call, auto... workspace) {
    check_cuda(call(cusolver(), nullptr, mode, 1, n, n, type, a.get(), n, type, values.get(), type,
                    u.get(), n, type, v.get(), n, type, workspace...));
  };
  std::size_t device_bytes = 0;
  std::size_t host_bytes = 0;
  if (is_svd)
    svd(cusolverDnXgesvdp_bufferSize, &device_bytes, &host_bytes);
  else
    eigh(cusolverDnXsyevd_bufferSize, &device_bytes, &host_bytes);
  const auto scratch = on_gpu<char>(nullptr, device_bytes + 1);
  return [=] {
    check_cuda(
        cudaMemcpy(a.get(), original.get(), job.n * job.n * sizeof(T), cudaMemcpyDeviceToDevice));
    std::vector<char> host(host_bytes);
    double perturbation = 0;
    if (is_svd)
      svd(cusolverDnXgesvdp, scratch.get(), device_bytes, host.data(), host_bytes, status.get(),
          &perturbation);
    else
      eigh(cusolverDnXsyevd, scratch.get(), device_bytes, host.data(), host_bytes, status.get());
    check_cuda(cudaDeviceSynchronize());
  };
}

const bool registered = register_peer(spectral_peer("CUDA", [](const auto& job) {
  return job.task == spectral_task::fft ? transform(job) : decompose(job);
}));

} // namespace
} // namespace benchmarks
