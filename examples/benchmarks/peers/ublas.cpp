#include "peer.hpp"

#include <boost/numeric/ublas/matrix.hpp>

#include <algorithm>
#include <memory>

namespace benchmarks {
namespace {

namespace ublas = boost::numeric::ublas;

template <class T, bool ByRows>
auto loaded(const T* entries, std::size_t rows, std::size_t columns) {
  using layout = std::conditional_t<ByRows, ublas::row_major, ublas::column_major>;
  auto result = std::make_shared<ublas::matrix<T, layout>>(rows, columns);
  std::copy_n(entries, rows * columns, result->data().begin());
  return result;
}

template <class T> prepared_product<T> prepare(const product_job<T>& job) {
  return with_layouts(job, [&](auto a_by_rows, auto b_by_rows) -> prepared_product<T> {
    auto a = loaded<T, a_by_rows>(job.a, job.m, job.k);
    auto b = loaded<T, b_by_rows>(job.b, job.k, job.n);
    auto c = std::make_shared<ublas::matrix<T>>(job.m, job.n, T());
    const auto run = [a, b, c, accumulate = job.accumulate] {
      if (accumulate)
        noalias(*c) += prod(*a, *b);
      else
        noalias(*c) = prod(*a, *b);
    };
    return {run, [c](T* out) { std::copy(c->data().begin(), c->data().end(), out); }};
  });
}

const bool registered = register_peer(peer("uBLAS", [](const auto& job) { return prepare(job); }));

} // namespace
} // namespace benchmarks
