// The sparse matrix has n² rows, and five entries in most. Eigen's operands are in lower case.
#include "operands.hpp"

#include <tilia/adapters/eigen_sparse.hpp>

namespace benchmarks {
namespace {

template <class T> void visit_all(const setting& chosen, const operation_visitor& visit) {
  const auto side = static_cast<int>(chosen.n);
  const int order = side * side;
  const Eigen::VectorX<T> entries = random_entries<T>(chosen.n * chosen.n, 1);
  std::vector<Eigen::Triplet<T>> stencil;
  for (int i = 0; i < order; ++i)
    for (const int j : {i - side, i - 1, i, i + 1, i + side})
      if (j >= 0 && j < order)
        stencil.emplace_back(i, j, entries(j));
  Eigen::SparseMatrix<T, Eigen::RowMajor> a(order, order);
  a.setFromTriplets(stencil.begin(), stencil.end());
  Eigen::SparseMatrix<T, Eigen::RowMajor> c;
  Eigen::VectorX<T> v;
  tilia::sparse_matrix<T> sparse;
  copy(a, sparse);
  const auto x = placed(chosen, entries);
  tilia::sparse_matrix<T> C;
  tilia::vector<T> y;

  TIME(y = x - prod(sparse, x), v = entries - a * entries, 7);
  TIME(y = prod(x, sparse), v = a.transpose() * entries, 7);
  if (chosen.placed != arrangement::by_rows || chosen.written_on_host)
    return;
  TIME(y = row_sum(sparse), v = a * Eigen::VectorX<T>::Ones(order), 6);
  TIME(y = diag(sparse), v = a.diagonal(), 2);
  TIME(norm_inf(sparse).value(), v = a.cwiseAbs() * Eigen::VectorX<T>::Ones(order), 5);
  TIME(C = 2 * sparse, c = T(2) * a, 10);
  TIME(C = sparse + trans(sparse), c = a + a, 15);
  TIME(prod(sparse, sparse), c = a * a, 36);
}

} // namespace

void visit_sparse(const setting& chosen, const operation_visitor& visit) {
  with_type(chosen.type, [&]<class T>(T /*zero*/) { visit_all<T>(chosen, visit); });
}

} // namespace benchmarks
