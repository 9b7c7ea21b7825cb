#include "solvers/spectral/on_host.hpp"

#include "host/eigen_matrices.hpp"

#include <Eigen/Eigenvalues>
#include <Eigen/SVD>
#include <fmt/core.h>

#include <numbers>

namespace tilia::detail {
namespace {

using wide_complex = std::complex<double>;

template <class T> handle stored_as(element_type type, const Eigen::MatrixX<T>& entries) {
  handle made = allocate(type, {entries.rows(), entries.cols()});
  store(entries, made.whole);
  return made;
}

void check_ended(const char* function, Eigen::ComputationInfo status) {
  if (status != Eigen::Success)
    throw convergence_error(fmt::format("{}: the QR iteration did not converge", function), {});
}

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

/// Osborne's balancing, by powers of two. It gives D, and leaves D⁻¹·A·D, whose rows and columns
/// are alike in size.
template <class T> Eigen::VectorXd balance(Eigen::MatrixX<T>& a) {
  Eigen::VectorXd scales = Eigen::VectorXd::Ones(a.rows());
  for (bool has_changed = true; std::exchange(has_changed, false);)
    for (index i = 0; i < a.rows(); ++i) {
      const double down = a.col(i).norm();
      const double across = a.row(i).norm();
      const double factor = down != 0 && across != 0
                                ? std::ldexp(1., (std::ilogb(across) - std::ilogb(down)) / 2)
                                : 1;
      if (down * factor + across / factor >= 0.9 * (down + across) ||
          std::abs(std::ilogb(scales(i) * factor)) > 300)
        continue;
      a.col(i) *= factor;
      a.row(i) /= factor;
      scales(i) *= factor;
      has_changed = true;
    }
  return scales;
}

/// Shifts can cycle on a matrix with much structure, such as a permutation. After a reflection it
/// has none.
template <class Solver> decomposition eig_by(const view& a, wanted parts) {
  using T = Solver::Scalar;
  const element_type type = floating_type(a.type, 2);
  Eigen::MatrixX<T> entries = fetched<T>(a);
  const Eigen::VectorXd scales = balance(entries);
  Solver found(entries, parts == wanted::vectors);
  Eigen::VectorXd normal = Eigen::VectorXd::Zero(entries.rows());
  if (found.info() != Eigen::Success) {
    normal = Eigen::VectorXd::LinSpaced(entries.rows(), 1, 2).array().exp().matrix().normalized() *
             std::numbers::sqrt2;
    entries -= normal * (normal.transpose() * entries);
    entries -= (entries * normal) * normal.transpose();
    check_ended("eig", found.compute(entries, parts == wanted::vectors).info());
  }
  const handle values = stored_as<wide_complex>(type, found.eigenvalues());
  if (parts == wanted::values)
    return {values};
  Eigen::MatrixXcd vectors = found.eigenvectors();
  for (index j = 0; j < vectors.cols(); ++j) {
    const Eigen::VectorXcd column = vectors.col(j);
    vectors.col(j) = (column - normal * normal.dot(column)).cwiseProduct(scales).stableNormalized();
  }
  return {values, stored_as(type, vectors)};
}

} // namespace

decomposition eigh_on_host(const view& a, wanted parts) {
  return parts_of(a.type) == 2 ? eigh_in<wide_complex>(a, parts) : eigh_in<double>(a, parts);
}

decomposition svd_on_host(const view& a, wanted parts) {
  return parts_of(a.type) == 2 ? svd_in<wide_complex>(a, parts) : svd_in<double>(a, parts);
}

decomposition eig_on_host(const view& a, wanted parts) {
  return parts_of(a.type) == 2 ? eig_by<Eigen::ComplexEigenSolver<Eigen::MatrixXcd>>(a, parts)
                               : eig_by<Eigen::EigenSolver<Eigen::MatrixXd>>(a, parts);
}

void diagonalize_on_host(std::span<double> diagonal, std::span<const double> beside,
                         double* vectors) {
  const index order = std::ssize(diagonal);
  Eigen::Map<Eigen::VectorXd> values(diagonal.data(), order);
  Eigen::SelfAdjointEigenSolver<Eigen::MatrixXd> found;
  found.computeFromTridiagonal(values, Eigen::VectorXd::Map(beside.data(), order - 1),
                               vectors != nullptr ? Eigen::ComputeEigenvectors
                                                  : Eigen::EigenvaluesOnly);
  check_ended("eigh", found.info());
  values = found.eigenvalues();
  if (vectors != nullptr)
    Eigen::MatrixXd::Map(vectors, order, order) = found.eigenvectors().transpose();
}

} // namespace tilia::detail
