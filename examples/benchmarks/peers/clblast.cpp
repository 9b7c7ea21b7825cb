#include "opencl_device.hpp"
#include "peer.hpp"

#include <clblast.h>

namespace benchmarks {
namespace {

template <class T> prepared_product<T> prepare(const product_job<T>& job) {
  static const cl::Context context(same_device());
  static const cl::CommandQueue queue(context);
  const std::vector<T> zeros(job.m * job.n);
  const cl::Buffer a(queue, job.a, job.a + job.m * job.k, true);
  const cl::Buffer b(queue, job.b, job.b + job.k * job.n, true);
  const cl::Buffer c(queue, zeros.begin(), zeros.end(), false);
  const auto run = [=] {
    const auto transposed = [](bool by_rows) {
      return by_rows ? clblast::Transpose::kNo : clblast::Transpose::kYes;
    };
    cl_command_queue raw_queue = queue();
    if (clblast::Gemm<T>(clblast::Layout::kRowMajor, transposed(job.a_by_rows),
                         transposed(job.b_by_rows), job.m, job.n, job.k, 1, a(), 0, job.a_pitch(),
                         b(), 0, job.b_pitch(), job.accumulate ? 1 : 0, c(), 0, job.n,
                         &raw_queue) != clblast::StatusCode::kSuccess)
      throw std::runtime_error("CLBlast failed");
    queue.finish();
  };
  return {run, [=](T* out) { cl::copy(queue, c, out, out + job.m * job.n); }};
}

const bool registered =
    register_peer(peer("CLBlast", [](const auto& job) { return prepare(job); }));

} // namespace
} // namespace benchmarks
