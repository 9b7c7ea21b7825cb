#include "spectral_peer.hpp"

#include <stdexcept>
#include <vector>

// NOLINTBEGIN(readability-named-parameter): OpenBLAS installs no header for these
extern "C" {
void ssyevd_(const char*, const char*, const int*, float*, const int*, float*, float*, const int*,
             int*, const int*, int*, std::size_t, std::size_t);
void dsyevd_(const char*, const char*, const int*, double*, const int*, double*, double*,
             const int*, int*, const int*, int*, std::size_t, std::size_t);
void sgesdd_(const char*, const int*, const int*, float*, const int*, float*, float*, const int*,
             float*, const int*, float*, const int*, int*, int*, std::size_t);
void dgesdd_(const char*, const int*, const int*, double*, const int*, double*, double*, const int*,
             double*, const int*, double*, const int*, int*, int*, std::size_t);
}
// NOLINTEND(readability-named-parameter)

namespace benchmarks {
namespace {

template <class T> void decompose(const spectral_job<T>& job) {
  const int n = static_cast<int>(job.n);
  const int room = (job.task == spectral_task::eigvalsh ? 256 : 4 * n + 256) * n;
  const int integer_room = 8 * n;
  std::vector<T> a(job.a, job.a + job.n * job.n);
  std::vector<T> values(job.n);
  std::vector<T> scratch(static_cast<std::size_t>(room));
  std::vector<int> integers(8 * job.n);
  int status = 0;
  if (job.task == spectral_task::svd) {
    std::vector<T> u(a.size());
    std::vector<T> v(a.size());
    routine<T>(sgesdd_, dgesdd_)("S", &n, &n, a.data(), &n, values.data(), u.data(), &n, v.data(),
                                 &n, scratch.data(), &room, integers.data(), &status, 1);
  } else {
    routine<T>(ssyevd_, dsyevd_)(job.task == spectral_task::eigh ? "V" : "N", "L", &n, a.data(), &n,
                                 values.data(), scratch.data(), &room, integers.data(),
                                 &integer_room, &status, 1, 1);
  }
  if (status != 0)
    throw std::runtime_error("LAPACK failed");
}

const bool registered =
    register_peer(spectral_peer("OpenBLAS", [](const auto& job) -> std::function<void()> {
      if (job.task == spectral_task::fft)
        return {};
      return [job] { decompose(job); };
    }));

} // namespace
} // namespace benchmarks
