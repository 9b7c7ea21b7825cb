#include "sparse_peer.hpp"

#include <Eigen/SparseCore>

#include <memory>

namespace benchmarks {
namespace {

template <class T> std::function<void()> prepare(const sparse_job<T>& job) {
  using sparse = Eigen::SparseMatrix<T, Eigen::RowMajor>;
  using column = Eigen::Vector<T, Eigen::Dynamic>;
  using dense = Eigen::Matrix<T, Eigen::Dynamic, Eigen::Dynamic, Eigen::RowMajor>;
  const int n = job.order();
  const Eigen::Map<const sparse> a(n, n, job.row_starts.back(), job.row_starts.data(),
                                   job.columns.data(), job.values.data());
  if (job.task == sparse_task::from_triplets)
    return [n, all = job.template triplets<Eigen::Triplet<T>>()] {
      sparse(n, n).setFromTriplets(all.begin(), all.end());
    };
  if (job.task == sparse_task::times_itself)
    return [a, c = std::make_shared<sparse>()] { *c = a * a; };
  if (job.dense_columns == 1)
    return [a, x = column::Map(job.dense.data(), n), y = std::make_shared<column>(n)] {
      y->noalias() = a * x;
    };
  return [a, x = dense::Map(job.dense.data(), n, job.dense_columns),
          y = std::make_shared<dense>()] { y->noalias() = a * x; };
}

const bool registered =
    register_peer(sparse_peer("Eigen", [](const auto& job) { return prepare(job); }));

} // namespace
} // namespace benchmarks
