#include "cuda_sparse.hpp"

#include <array>
#include <cstdint>

namespace benchmarks {
namespace {

/// Memory that is kept for the next turn, as a pool would keep it.
struct kept_buffer {
  std::shared_ptr<char> memory;
  std::size_t size = 0;

  void* with_room(std::size_t bytes) {
    if (bytes > size)
      memory = on_gpu<char>(nullptr, size = bytes);
    return memory.get();
  }
};

template <class T>
void square(cusparseSpMatDescr_t a, std::int64_t n, std::array<kept_buffer, 5>& kept) {
  void* const starts = kept[0].with_room(static_cast<std::size_t>(n + 1) * sizeof(int));
  cusparseSpMatDescr_t c = nullptr;
  cusparseSpGEMMDescr_t state = nullptr;
  check_cuda(cusparseCreateCsr(&c, n, n, 0, starts, nullptr, nullptr, CUSPARSE_INDEX_32I,
                               CUSPARSE_INDEX_32I, CUSPARSE_INDEX_BASE_ZERO, cuda_type<T>));
  check_cuda(cusparseSpGEMM_createDescr(&state));
  const auto call = [&](auto routine, auto... last) {
    check_cuda(routine(sparse_library(), plain, plain, &one<T>, a, a, &zero<T>, c, cuda_type<T>,
                       CUSPARSE_SPGEMM_DEFAULT, state, last...));
  };
  const auto call_with_buffer = [&](auto routine, kept_buffer& buffer) {
    std::size_t bytes = 0;
    call(routine, &bytes, nullptr);
    call(routine, &bytes, buffer.with_room(bytes));
  };
  call_with_buffer(cusparseSpGEMM_workEstimation, kept[1]);
  call_with_buffer(cusparseSpGEMM_compute, kept[2]);
  std::int64_t count = 0;
  check_cuda(cusparseSpMatGetSize(c, &n, &n, &count));
  check_cuda(cusparseCsrSetPointers(
      c, starts, kept[3].with_room(static_cast<std::size_t>(count) * sizeof(int)),
      kept[4].with_room(static_cast<std::size_t>(count) * sizeof(T))));
  call(cusparseSpGEMM_copy);
  check_cuda(cudaDeviceSynchronize());
  check_cuda(cusparseSpGEMM_destroyDescr(state));
  check_cuda(cusparseDestroySpMat(c));
}

template <class T>
std::function<void()> times_matrix(const cuda_matrix& a, int width, T* in, T* out,
                                   cusparseSpMMAlg_t method) {
  cusparseDnMatDescr_t x = nullptr;
  cusparseDnMatDescr_t y = nullptr;
  check_cuda(cusparseCreateDnMat(&x, a.order, width, width, in, cuda_type<T>, CUSPARSE_ORDER_ROW));
  check_cuda(cusparseCreateDnMat(&y, a.order, width, width, out, cuda_type<T>, CUSPARSE_ORDER_ROW));
  return preprocessed(
      [=](auto routine, auto last) {
        check_cuda(routine(sparse_library(), plain, plain, &one<T>, a.descriptor, x, &zero<T>, y,
                           cuda_type<T>, method, last));
      },
      cusparseSpMM_bufferSize, cusparseSpMM_preprocess, cusparseSpMM);
}

template <class T> std::function<void()> prepare(const sparse_job<T>& job, bool by_second_method) {
  if (job.task == sparse_task::from_triplets ||
      (job.task == sparse_task::times_itself && by_second_method))
    return {};
  const cuda_matrix a(job);
  if (job.task == sparse_task::times_itself)
    return [a, kept = std::array<kept_buffer, 5>()]() mutable {
      square<T>(a.descriptor, a.order, kept);
    };
  const auto x = on_gpu(job.dense.data(), job.dense.size());
  const auto y = on_gpu<T>(nullptr, job.dense.size());
  const auto vector_method = by_second_method ? CUSPARSE_SPMV_CSR_ALG2 : CUSPARSE_SPMV_CSR_ALG1;
  const auto matrix_method = by_second_method ? CUSPARSE_SPMM_CSR_ALG2 : CUSPARSE_SPMM_CSR_ALG1;
  return [x, y,
          multiply = job.dense_columns == 1
                         ? cusparse_times_vector(a, x, y, vector_method)
                         : times_matrix(a, job.dense_columns, x.get(), y.get(), matrix_method)] {
    multiply();
    check_cuda(cudaDeviceSynchronize());
  };
}

const bool registered =
    register_peer(sparse_peer("cuSPARSE 1", [](const auto& job) { return prepare(job, false); })) &&
    register_peer(sparse_peer("cuSPARSE 2", [](const auto& job) { return prepare(job, true); }));

} // namespace
} // namespace benchmarks
