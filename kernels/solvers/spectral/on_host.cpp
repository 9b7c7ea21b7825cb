#include "solvers/spectral/on_host.hpp"

#include "solvers/spectral/eigen_results.hpp"

#include <Eigen/Eigenvalues>
#include <Eigen/SVD>

namespace tilia::detail {
namespace {

using wide_complex = std::complex<double>;

template <class T> decomposition eigh_in(const view& a, wanted parts) {
  const Eigen::SelfAdjointEigenSolver<Eigen::MatrixX<T>> found(
      fetched<T>(a),
      parts == wanted::vectors ? Eigen::ComputeEigenvectors : Eigen::EigenvaluesOnly);
  check_ended("eigh", found.info());
  return {stored_as<double>(real_type(a.type), found.eigenvalues()),
          parts == wanted::vectors ? stored_as<T>(a.type, found.eigenvectors()) : handle()};
}

template <class T> decomposition svd_in(const view& a, wanted parts) {
  const Eigen::JacobiSVD<Eigen::MatrixX<T>> found(
      fetched<T>(a), parts == wanted::vectors ? Eigen::ComputeThinU | Eigen::ComputeThinV : 0);
  const handle values = stored_as<double>(real_type(a.type), found.singularValues());
  if (parts == wanted::values)
    return {values};
  return {values, stored_as<T>(a.type, found.matrixU()), stored_as<T>(a.type, found.matrixV())};
}

} // namespace

decomposition eigh_on_host(const view& a, wanted parts) {
  return parts_of(a.type) == 2 ? eigh_in<wide_complex>(a, parts) : eigh_in<double>(a, parts);
}

decomposition svd_on_host(const view& a, wanted parts) {
  return parts_of(a.type) == 2 ? svd_in<wide_complex>(a, parts) : svd_in<double>(a, parts);
}

void diagonalize_on_host(std::span<double> diagonal, std::span<const double> beside,
                         double* vectors) {
  const index order = std::ssize(diagonal);
  Eigen::Map<Eigen::VectorXd> values(diagonal.data(), order);
  Eigen::SelfAdjointEigenSolver<Eigen::MatrixXd> found;
  found.computeFromTridiagonal(values, Eigen::VectorXd::Map(beside.data(), order - 1),
                               Eigen::ComputeEigenvectors);
  check_ended("eigh", found.info());
  values = found.eigenvalues();
  Eigen::MatrixXd::Map(vectors, order, order) = found.eigenvectors().transpose();
}

} // namespace tilia::detail
