#include "peer.hpp"

#include <cblas.h>

#include <algorithm>
#include <memory>

namespace benchmarks {
namespace {

template <class T> prepared_product<T> prepare(const product_job<T>& job) {
  // Its own copies, like every other contender's.
  auto a = std::make_shared<std::vector<T>>(job.a, job.a + job.m * job.k);
  auto b = std::make_shared<std::vector<T>>(job.b, job.b + job.k * job.n);
  auto c = std::make_shared<std::vector<T>>(job.m * job.n);
  const auto run = [=] {
    const auto gemm = routine<T>(&cblas_sgemm, &cblas_dgemm);
    const auto size = [](std::size_t n) { return static_cast<int>(n); };
    gemm(CblasRowMajor, job.a_by_rows ? CblasNoTrans : CblasTrans,
         job.b_by_rows ? CblasNoTrans : CblasTrans, size(job.m), size(job.n), size(job.k), 1,
         a->data(), size(job.a_pitch()), b->data(), size(job.b_pitch()), job.accumulate ? 1 : 0,
         c->data(), size(job.n));
  };
  return {run, [c](T* out) { std::copy(c->begin(), c->end(), out); }};
}

// The name shows which kernels it chose, since an old release may not know a new processor.
const bool registered = register_peer(peer(std::string("OpenBLAS ") + openblas_get_corename(),
                                           [](const auto& job) { return prepare(job); }));

} // namespace
} // namespace benchmarks
