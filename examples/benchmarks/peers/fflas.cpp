#include "exact_peer.hpp"

#include <fflas-ffpack/fflas-ffpack.h>
#include <givaro/modular-balanced.h>

#include <memory>

namespace benchmarks {
namespace {

/// Balanced residues allow the longest sums between reductions.
template <class Number> prepared_exact prepare_in(const exact_job& job) {
  using field = Givaro::ModularBalanced<Number>;
  const std::size_t n = job.n;
  const field f(static_cast<Number>(job.p));
  const auto matrix_of = [&](const std::uint64_t* entries) {
    auto made = std::make_shared<std::vector<Number>>(n * n);
    for (std::size_t e = 0; e < n * n; ++e)
      f.init((*made)[e], static_cast<std::int64_t>(entries[e]));
    return made;
  };
  return [job, n, f, a = matrix_of(job.a), b = matrix_of(job.b), c = matrix_of(job.a)] {
    Number result = 0;
    if (job.task == exact_task::product) {
      FFLAS::fgemm(f, FFLAS::FflasNoTrans, FFLAS::FflasNoTrans, n, n, n, f.one, a->data(), n,
                   b->data(), n, f.zero, c->data(), n);
      result = c->back();
    } else {
      *c = *a; // it works in place
      if (job.task == exact_task::rank)
        return FFPACK::Rank(f, n, n, c->data(), n);
      FFPACK::Det(f, result, n, c->data(), n);
    }
    return static_cast<std::uint64_t>(result < 0 ? result + static_cast<Number>(job.p) : result);
  };
}

prepared_exact prepare(const exact_job& job) {
  if (job.p < 1 << 9)
    return prepare_in<float>(job);
  return job.p < 1 << 26 ? prepare_in<double>(job) : nullptr;
}

const bool registered = register_peer(exact_peer{"FFLAS", prepare});

} // namespace
} // namespace benchmarks
