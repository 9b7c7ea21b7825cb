#include "krylov_peer.hpp"
#include "viennacl_sparse.hpp"

#include <viennacl/linalg/bicgstab.hpp>
#include <viennacl/linalg/cg.hpp>
#include <viennacl/linalg/gmres.hpp>

#include <stdexcept>

namespace benchmarks {
namespace {

template <class Format>
std::function<void()> prepare(const sparse_job<double>& job, krylov method, int iterations) {
  namespace linalg = viennacl::linalg;
  const auto a = viennacl_sparse<Format>(job);
  const auto b = std::make_shared<viennacl::vector<double>>(
      viennacl::scalar_vector<double>(static_cast<std::size_t>(job.order()), 1));
  const auto most = static_cast<unsigned>(iterations);
  const auto running = [&](auto tag) -> std::function<void()> {
    return [a, b, tag, most] {
      linalg::solve(*a, *b, tag);
      viennacl::backend::finish();
      if (tag.iters() + 1 < most)
        throw std::runtime_error("ViennaCL stopped early");
    };
  };
  if (method == krylov::cg)
    return running(linalg::cg_tag(1e-100, most));
  return method == krylov::bicgstab ? running(linalg::bicgstab_tag(1e-100, most))
                                    : running(linalg::gmres_tag(1e-100, most, gmres_restart));
}

const bool registered =
    register_peer(krylov_peer{"ViennaCL CSR", prepare<viennacl::compressed_matrix<double>>}) &&
    register_peer(krylov_peer{"ViennaCL SELL", prepare<viennacl::sliced_ell_matrix<double>>});

} // namespace
} // namespace benchmarks
