#include "krylov_peer.hpp"

#include <Eigen/IterativeLinearSolvers>

#include <memory>

namespace benchmarks {
namespace {

using sparse = Eigen::SparseMatrix<double, Eigen::RowMajor>;

template <class Solver>
std::function<void()> running(const sparse_job<double>& job, int iterations) {
  const int n = job.order();
  const auto a = std::make_shared<sparse>(Eigen::Map<const sparse>(
      n, n, job.row_starts.back(), job.row_starts.data(), job.columns.data(), job.values.data()));
  return [a, iterations, b = Eigen::VectorXd::Ones(n).eval(), x = Eigen::VectorXd()]() mutable {
    x = Solver(*a).setTolerance(1e-100).setMaxIterations(iterations).solve(b);
  };
}

std::function<void()> prepare(const sparse_job<double>& job, krylov method, int iterations) {
  if (method == krylov::cg) // only with both triangles does it use all the threads
    return running<Eigen::ConjugateGradient<sparse, Eigen::Lower | Eigen::Upper,
                                            Eigen::IdentityPreconditioner>>(job, iterations);
  return method == krylov::bicgstab
             ? running<Eigen::BiCGSTAB<sparse, Eigen::IdentityPreconditioner>>(job, iterations)
             : nullptr;
}

const bool registered = register_peer(krylov_peer{"Eigen", prepare});

} // namespace
} // namespace benchmarks
