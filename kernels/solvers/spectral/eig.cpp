// The eigenvalues of any square matrix. The device takes a large one to Hessenberg form, and Eigen
// does the rest on the host, in double.
#include "solvers/dense/factorizations.hpp"
#include "solvers/spectral/eigen_results.hpp"
#include "solvers/spectral/hessenberg.hpp"

#include <Eigen/Eigenvalues>

#include <numbers>

namespace tilia::detail {
namespace {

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

/// The leading rows of a Hessenberg matrix that are not yet in Schur form. In a real one that form
/// has blocks of two rows.
template <class T> index unfinished_rows(const Eigen::MatrixX<T>& h) {
  index end = h.rows();
  while (end > 1 && (h(end - 1, end - 2) == T() ||
                     (!is_complex<T> && (end == 2 || h(end - 2, end - 3) == T()))))
    --end;
  return end > 1 ? end : 0;
}

/// Takes a Hessenberg matrix to Schur form, and multiplies `basis` by the rotations unless that is
/// empty. Eigen is stopped now and then, to report progress. False if it makes none.
template <class T>
bool reduce_to_schur(Eigen::MatrixX<T>& h, Eigen::MatrixX<T>& basis, const milestones& watched) {
  using dense = Eigen::MatrixX<T>;
  std::conditional_t<is_complex<T>, Eigen::ComplexSchur<dense>, Eigen::RealSchur<dense>> schur;
  schur.setMaxIterations(64 + h.rows() / 16);
  for (index before = h.rows() + 1;;) {
    const T trace = h.trace();
    schur.computeFromHessenberg(h, basis, basis.size() != 0);
    h = schur.matrixT();
    if (basis.size() != 0)
      basis = schur.matrixU();
    const index rest = unfinished_rows(h);
    if (schur.info() == Eigen::Success || rest >= std::exchange(before, rest))
      return schur.info() == Eigen::Success;
    // Eigen takes its exceptional shifts off the diagonal, and gives each row's back as that ends.
    if (rest != 0)
      h.diagonal().head(rest).array() += (trace - h.trace()) / static_cast<double>(rest);
    const double left = static_cast<double>(rest) / static_cast<double>(h.rows());
    watched.reach(1 - left * left);
  }
}

template <class T> struct general_problem {
  using dense = Eigen::MatrixX<T>;
  using solver = std::conditional_t<is_complex<T>, Eigen::ComplexEigenSolver<dense>,
                                    Eigen::EigenSolver<dense>>;

  /// Shifts can cycle on a matrix with much structure, such as a permutation. After a reflection it
  /// has none.
  decomposition solve(const scaled_matrix& given) {
    dense a = fetched<T>(given.entries.whole);
    const Eigen::VectorXd scales = balance(a);
    Eigen::VectorXd normal = Eigen::VectorXd::Zero(a.rows());
    if (!attempt(a)) {
      normal = Eigen::VectorXd::LinSpaced(a.rows(), 1, 2).array().exp().matrix().normalized() *
               std::numbers::sqrt2;
      a -= normal * (normal.transpose() * a);
      a -= (a * normal) * normal.transpose();
      check_ended("eig", attempt(a) ? Eigen::Success : Eigen::NoConvergence);
    }
    const handle values =
        stored_as<std::complex<double>>(complex_type(), given.scale * found.eigenvalues());
    if (!has_vectors)
      return {values};
    for (index j = 0; j < vectors.cols(); ++j) {
      const Eigen::VectorXcd column = vectors.col(j);
      vectors.col(j) =
          (column - normal * normal.dot(column)).cwiseProduct(scales).stableNormalized();
    }
    return {values, stored_as(complex_type(), vectors)};
  }

  bool attempt(const dense& a) {
    // Tests take the device's way from a small size.
    if (a.rows() > (run.options().settings.host_limit != 0 ? 200 : 8))
      return attempt_large(a);
    if (found.compute(a, has_vectors).info() != Eigen::Success)
      return false;
    if (has_vectors)
      vectors = found.eigenvectors();
    return true;
  }

  bool attempt_large(const dense& a) {
    const index order = a.rows();
    const handle reduced = allocate(type, {order, order}, false);
    store(a, reduced.whole);
    reduce_to_hessenberg(run, reduced.whole, watched.between(0, 0.1));
    dense h = fetched<T>(computed(run, triangular(reduced.whole, triangle_from(true, -1))).whole);
    dense basis = dense::Identity(has_vectors ? order : 0, has_vectors ? order : 0);
    if (!reduce_to_schur(h, basis, watched.between(0.1, 0.9)) ||
        found.compute(h, has_vectors).info() != Eigen::Success)
      return false;
    if (has_vectors) {
      const handle turned = stored_as(type, basis);
      reflect_on_device(run, part(reduced.whole, {1, order}, {0, order - 1}),
                        rows_of(turned.whole, {1, order}), false);
      const handle of_schur = stored_as<std::complex<double>>(complex_type(), found.eigenvectors());
      vectors = fetched<std::complex<double>>(
          computed(run, prod(element_cast(complex_type(), turned.whole), of_schur.whole)).whole);
    }
    return true;
  }

  element_type complex_type() const { return floating_type(type, 2); }

  execution& run;
  element_type type;
  bool has_vectors;
  const milestones& watched;
  solver found = {};
  Eigen::MatrixXcd vectors = {};
};

} // namespace

decomposition general_eigenpairs(element_type type, node& a, wanted parts) {
  check_square("eig", a.values.size);
  spectral_call call;
  const std::optional<scaled_matrix> tiny = tiny_operand(call.run(), type, a);
  const scaled_matrix given = tiny ? *tiny : finite_operand("eig", call.run(), type, a);
  const auto order = static_cast<double>(a.values.size.rows);
  if (order == 0)
    return {allocate(floating_type(type, 2), {0, 1}), allocate(floating_type(type, 2), extent{})};
  // One core of the host is that much slower than a device.
  const milestones watched = call.watched((call.run().on_cpu() ? 100 : 1e4) * std::pow(order, 3));
  const bool has_vectors = parts == wanted::vectors;
  decomposition found =
      parts_of(type) == 2
          ? general_problem<std::complex<double>>{call.run(), type, has_vectors, watched}.solve(
                given)
          : general_problem<double>{call.run(), type, has_vectors, watched}.solve(given);
  watched.complete();
  return found;
}

} // namespace tilia::detail
