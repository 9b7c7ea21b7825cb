#include "solvers/multigrid/pseudoinverse.hpp"

#include "host/evaluate.hpp"
#include "ir/views.hpp"
#include "ops/sparse/compressed_rows.hpp"

#include <Eigen/QR>

namespace tilia::detail {
namespace {

template <class T> Eigen::MatrixX<T> fetched(const view& entries) {
  Eigen::MatrixX<T> wide(entries.size.rows, entries.size.columns);
  if (wide.size() != 0)
    copy_on_host({entries.memory->read_on_host(), entries},
                 {reinterpret_cast<std::byte*>(wide.data()),
                  dense_view(nullptr, type_of<T>(), entries.size, false)});
  return wide;
}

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
  copy_on_host({reinterpret_cast<const std::byte*>(dense.data()),
                dense_view(nullptr, type_of<T>(), rows.size, false)},
               {inverse.memory->write_on_host(old_values::discard), inverse.whole});
  return inverse;
}

} // namespace

handle weighted_pseudoinverse(const sparse_data& a, const view& weights, double floor) {
  return parts_of(a.type) == 2 ? inverted<std::complex<double>>(a, weights, floor)
                               : inverted<double>(a, weights, floor);
}

} // namespace tilia::detail
