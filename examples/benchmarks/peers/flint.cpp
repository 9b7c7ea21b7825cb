#include "exact_peer.hpp"

#include <tilia/device.hpp>

#include <algorithm>
#include <memory>

#include <flint/nmod_mat.h> // last, for its macros

namespace benchmarks {
namespace {

std::shared_ptr<nmod_mat_struct> matrix_of(const exact_job& job, const std::uint64_t* entries) {
  std::shared_ptr<nmod_mat_struct> made(new nmod_mat_struct, [](nmod_mat_struct* m) {
    nmod_mat_clear(m);
    delete m;
  });
  nmod_mat_init(made.get(), static_cast<slong>(job.n), static_cast<slong>(job.n), job.p);
  std::copy_n(entries, job.n * job.n, made->entries);
  return made;
}

prepared_exact prepare(const exact_job& job) {
  flint_set_num_threads(static_cast<int>(tilia::current_device().limits().compute_units));
  return [job, a = matrix_of(job, job.a), b = matrix_of(job, job.b),
          c = matrix_of(job, job.a)]() -> std::uint64_t {
    if (job.task == exact_task::rank)
      return static_cast<std::uint64_t>(nmod_mat_rank(a.get()));
    if (job.task == exact_task::determinant)
      return nmod_mat_det(a.get());
    nmod_mat_mul(c.get(), a.get(), b.get());
    return nmod_mat_entry(c, job.n - 1, job.n - 1);
  };
}

const bool registered = register_peer(exact_peer{"FLINT", prepare});

} // namespace
} // namespace benchmarks
