#include "cuda_memory.hpp"
#include "sparse_peer.hpp"

#include <cusparse.h>

#include <array>
#include <cstdint>

namespace benchmarks {
namespace {

cusparseHandle_t sparse_library() {
  static cusparseHandle_t handle = nullptr;
  if (handle == nullptr)
    check_cuda(cusparseCreate(&handle));
  return handle;
}

template <class T>
constexpr cudaDataType cuda_type = std::is_same_v<T, float> ? CUDA_R_32F : CUDA_R_64F;
constexpr cusparseOperation_t plain = CUSPARSE_OPERATION_NON_TRANSPOSE;
template <class T> constexpr T one = 1;
template <class T> constexpr T zero = 0;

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

/// The descriptors are small, and are left to the end of the process.
template <class T> std::function<void()> prepare(const sparse_job<T>& job, bool by_second_method) {
  if (job.task == sparse_task::from_triplets ||
      (job.task == sparse_task::times_itself && by_second_method))
    return {};
  constexpr cudaDataType type = cuda_type<T>;
  const int n = job.order();
  const std::array<std::shared_ptr<void>, 5> arrays{
      on_gpu(job.row_starts.data(), job.row_starts.size()),
      on_gpu(job.columns.data(), job.columns.size()), on_gpu(job.values.data(), job.values.size()),
      on_gpu(job.dense.data(), job.dense.size()), on_gpu<T>(nullptr, job.dense.size())};
  cusparseSpMatDescr_t a = nullptr;
  check_cuda(cusparseCreateCsr(&a, n, n, job.row_starts.back(), arrays[0].get(), arrays[1].get(),
                               arrays[2].get(), CUSPARSE_INDEX_32I, CUSPARSE_INDEX_32I,
                               CUSPARSE_INDEX_BASE_ZERO, type));
  if (job.task == sparse_task::times_itself)
    return [arrays, a, n, kept = std::array<kept_buffer, 5>()]() mutable { square<T>(a, n, kept); };
  // `call(routine, last)` passes one of the three routines their common arguments.
  const auto prepared = [&](auto call, auto size_of_buffer, auto preprocess,
                            auto multiply) -> std::function<void()> {
    std::size_t bytes = 0;
    call(size_of_buffer, &bytes);
    const auto buffer = on_gpu<char>(nullptr, bytes + 1);
    call(preprocess, buffer.get());
    return [arrays, buffer, call, multiply] {
      call(multiply, buffer.get());
      check_cuda(cudaDeviceSynchronize());
    };
  };
  if (job.dense_columns == 1) {
    cusparseDnVecDescr_t x = nullptr;
    cusparseDnVecDescr_t y = nullptr;
    check_cuda(cusparseCreateDnVec(&x, n, arrays[3].get(), type));
    check_cuda(cusparseCreateDnVec(&y, n, arrays[4].get(), type));
    const auto method = by_second_method ? CUSPARSE_SPMV_CSR_ALG2 : CUSPARSE_SPMV_CSR_ALG1;
    return prepared(
        [=](auto routine, auto last) {
          check_cuda(
              routine(sparse_library(), plain, &one<T>, a, x, &zero<T>, y, type, method, last));
        },
        cusparseSpMV_bufferSize, cusparseSpMV_preprocess, cusparseSpMV);
  }
  cusparseDnMatDescr_t x = nullptr;
  cusparseDnMatDescr_t y = nullptr;
  check_cuda(cusparseCreateDnMat(&x, n, job.dense_columns, job.dense_columns, arrays[3].get(), type,
                                 CUSPARSE_ORDER_ROW));
  check_cuda(cusparseCreateDnMat(&y, n, job.dense_columns, job.dense_columns, arrays[4].get(), type,
                                 CUSPARSE_ORDER_ROW));
  const auto method = by_second_method ? CUSPARSE_SPMM_CSR_ALG2 : CUSPARSE_SPMM_CSR_ALG1;
  return prepared(
      [=](auto routine, auto last) {
        check_cuda(routine(sparse_library(), plain, plain, &one<T>, a, x, &zero<T>, y, type, method,
                           last));
      },
      cusparseSpMM_bufferSize, cusparseSpMM_preprocess, cusparseSpMM);
}

const bool registered =
    register_peer(sparse_peer("cuSPARSE 1", [](const auto& job) { return prepare(job, false); })) &&
    register_peer(sparse_peer("cuSPARSE 2", [](const auto& job) { return prepare(job, true); }));

} // namespace
} // namespace benchmarks
