// Two formats are left out. COO is hundreds of times slower than these, and ELL pads every row to
// the longest.
#include "viennacl_sparse.hpp"

namespace benchmarks {
namespace {

template <class Format, class T> std::function<void()> prepare(const sparse_job<T>& job) {
  const auto n = static_cast<std::size_t>(job.order());
  const auto width = static_cast<std::size_t>(job.dense_columns);
  const auto finished = [&](const auto& multiply) -> std::function<void()> {
    return [multiply, a = viennacl_sparse<Format>(job)] {
      multiply(*a);
      viennacl::backend::finish();
    };
  };
  set_up_viennacl();
  if constexpr (std::is_same_v<Format, viennacl::compressed_matrix<T>>)
    if (job.task == sparse_task::times_itself)
      return finished([](const Format& a) { const Format c = viennacl::linalg::prod(a, a); });
  if (job.task != sparse_task::times_dense)
    return {};
  if (width == 1) {
    auto x = std::make_shared<viennacl::vector<T>>(n);
    viennacl::fast_copy(job.dense, *x);
    return finished([x, y = std::make_shared<viennacl::vector<T>>(n)](const Format& a) {
      *y = viennacl::linalg::prod(a, *x);
    });
  }
  if (n * 128 * sizeof(T) >= std::size_t{1} << 32) // it pads the dense rows, and fails beyond 4 GiB
    return {};
  if constexpr (!std::is_same_v<Format, viennacl::sliced_ell_matrix<T>>)
    return finished([x = viennacl_matrix<T, true>(job.dense.data(), n, width),
                     y = std::make_shared<viennacl::matrix<T>>(n, width)](const Format& a) {
      *y = viennacl::linalg::prod(a, *x);
    });
  return {};
}

template <template <class> class Format> bool register_format(const std::string& name) {
  return register_peer(sparse_peer("ViennaCL " + name, []<class T>(const sparse_job<T>& job) {
    return prepare<Format<T>>(job);
  }));
}

template <class T> using csr = viennacl::compressed_matrix<T>;
template <class T> using hyb = viennacl::hyb_matrix<T>;
template <class T> using sell = viennacl::sliced_ell_matrix<T>;

const bool registered =
    register_format<csr>("CSR") && register_format<hyb>("HYB") && register_format<sell>("SELL");

} // namespace
} // namespace benchmarks
