#include "peer.hpp"
#include "viennacl_matrix.hpp"

namespace benchmarks {
namespace {

template <class T> prepared_product<T> prepare(const product_job<T>& job) {
  return with_layouts(job, [&](auto a_by_rows, auto b_by_rows) -> prepared_product<T> {
    auto a = viennacl_matrix<T, a_by_rows>(job.a, job.m, job.k);
    auto b = viennacl_matrix<T, b_by_rows>(job.b, job.k, job.n);
    auto c = std::make_shared<viennacl::matrix<T>>(job.m, job.n);
    const auto run = [a, b, c, accumulate = job.accumulate] {
      if (accumulate)
        *c += viennacl::linalg::prod(*a, *b);
      else
        *c = viennacl::linalg::prod(*a, *b);
      viennacl::backend::finish();
    };
    const auto fetch = [c](T* out) {
      std::vector<T> padded(c->internal_size());
      viennacl::fast_copy(*c, padded.data());
      for (std::size_t i = 0; i < c->size1(); ++i)
        std::copy_n(padded.data() + i * c->internal_size2(), c->size2(), out + i * c->size2());
    };
    return {run, fetch};
  });
}

const bool registered =
    register_peer(peer("ViennaCL", [](const auto& job) { return prepare(job); }));

} // namespace
} // namespace benchmarks
