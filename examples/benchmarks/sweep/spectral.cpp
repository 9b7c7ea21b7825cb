// S is symmetric. Eigen's operands are in lower case.
#include "operands.hpp"

namespace benchmarks {
namespace {

template <class T> void visit_all(const setting& chosen, const operation_visitor& visit) {
  using dense = Eigen::MatrixX<T>;
  const dense a = random_entries<T>(chosen.n, chosen.n);
  const dense s = a + a.transpose();
  const auto A = placed(chosen, a);
  const auto S = placed(chosen, s);
  dense c;

  TIME(eigh(S), c = Eigen::SelfAdjointEigenSolver<dense>(s).eigenvectors(), 2, 9);
  TIME(eigvalsh(S),
       c = Eigen::SelfAdjointEigenSolver<dense>(s, Eigen::EigenvaluesOnly).eigenvalues(), 1,
       4. / 3);
  TIME(svd(A), c = a.bdcSvd(Eigen::ComputeThinU | Eigen::ComputeThinV).matrixU(), 3, 21);
  if (chosen.n <= 500) // beyond which it takes many seconds
    TIME(eig(A), c = Eigen::EigenSolver<dense>(a).eigenvectors().real(), 3, 25);
}

} // namespace

void visit_spectral(const setting& chosen, const operation_visitor& visit) {
  if (chosen.placed == arrangement::by_rows)
    with_type(chosen.type, [&]<class T>(T /*zero*/) {
      if constexpr (std::floating_point<T>)
        visit_all<T>(chosen, visit);
    });
}

} // namespace benchmarks
