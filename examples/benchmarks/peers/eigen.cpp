#include "peer.hpp"

#include <Eigen/Core>

#include <algorithm>
#include <memory>

namespace benchmarks {
namespace {

template <class T, bool ByRows>
using matrix =
    Eigen::Matrix<T, Eigen::Dynamic, Eigen::Dynamic, ByRows ? Eigen::RowMajor : Eigen::ColMajor>;

template <class T> prepared_product<T> prepare(const product_job<T>& job) {
  return with_layouts(job, [&](auto a_by_rows, auto b_by_rows) -> prepared_product<T> {
    const auto m = static_cast<Eigen::Index>(job.m);
    const auto n = static_cast<Eigen::Index>(job.n);
    const auto k = static_cast<Eigen::Index>(job.k);
    const auto a = matrix<T, a_by_rows>::Map(job.a, m, k);
    const auto b = matrix<T, b_by_rows>::Map(job.b, k, n);
    auto c = std::make_shared<matrix<T, true>>(matrix<T, true>::Zero(m, n));
    const auto run = [a, b, c, accumulate = job.accumulate] {
      if (!accumulate)
        c->setZero(); // as Eigen's own `=` does
      c->noalias() += a * b;
    };
    return {run, [c](T* out) { std::copy_n(c->data(), c->size(), out); }};
  });
}

const bool registered = register_peer(peer("Eigen", [](const auto& job) { return prepare(job); }));

} // namespace
} // namespace benchmarks
