#include "solver_peer.hpp"
#include "viennacl_matrix.hpp"

#include <viennacl/linalg/lu.hpp>

namespace benchmarks {
namespace {

/// It has only LU, without pivots. It takes the matrix as row-major, which is its default.
template <class T> std::function<void()> prepare(const solver_job<T>& job) {
  const auto original = viennacl_matrix<T, true>(job.a, job.n, job.n);
  const auto a = std::make_shared<viennacl::matrix<T>>(job.n, job.n);
  return [=] {
    *a = *original;
    viennacl::linalg::lu_factorize(*a);
    viennacl::backend::finish();
  };
}

const bool registered =
    register_peer(solver_peer("ViennaCL", [](const auto& job) { return prepare(job); }));

} // namespace
} // namespace benchmarks
