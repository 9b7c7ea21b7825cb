#include "solvers/multigrid/pseudoinverse.hpp"

#include "host/eigen_matrices.hpp"
#include "ops/sparse/compressed_rows.hpp"

#include <Eigen/QR>

namespace tilia::detail {
namespace {

template <class T> handle inverted(const sparse_data& a, const view& weights, double floor) {
  const compressed_rows rows = a.pattern->on_host();
  const Eigen::MatrixX<T> values = fetched<T>(a.values_view());
  const Eigen::MatrixXd scales = fetched<double>(weights).unaryExpr(
      [](double weight) { return weight > 0 ? 1 / std::sqrt(weight) : 0; });
  Eigen::MatrixX<T> dense = Eigen::MatrixX<T>::Zero(rows.size.rows, rows.size.rows);
  for (index i = 0; i < rows.size.rows; ++i)
    for (const index place : places_in(rows, i))
      dense(i, rows.columns[place]) = scales(i) * values(place) * scales(rows.columns[place]);

  const double first_pivot = dense.colwise().norm().maxCoeff();
  if (first_pivot > floor) {
    Eigen::CompleteOrthogonalDecomposition<Eigen::MatrixX<T>> factors;
    dense = factors.setThreshold(floor / first_pivot).compute(dense).pseudoInverse();
  } else {
    dense.setZero();
  }
  for (index j = 0; j < dense.cols(); ++j)
    for (index i = 0; i < dense.rows(); ++i)
      dense(i, j) = scales(i) * dense(i, j) * scales(j);
  handle inverse = allocate(a.type, rows.size);
  store(dense, inverse.whole);
  return inverse;
}

} // namespace

handle weighted_pseudoinverse(const sparse_data& a, const view& weights, double floor) {
  return parts_of(a.type) == 2 ? inverted<std::complex<double>>(a, weights, floor)
                               : inverted<double>(a, weights, floor);
}

} // namespace tilia::detail
