// cuSPARSE's descriptors are small, and are left to the end of the process.
#pragma once

#include "cuda_memory.hpp"
#include "sparse_peer.hpp"

#include <cusparse.h>

#include <array>

namespace benchmarks {

inline cusparseHandle_t sparse_library() {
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

struct cuda_matrix {
  template <class T>
  explicit cuda_matrix(const sparse_job<T>& job)
      : order(job.order()), arrays{on_gpu(job.row_starts.data(), job.row_starts.size()),
                                   on_gpu(job.columns.data(), job.columns.size()),
                                   on_gpu(job.values.data(), job.values.size())} {
    check_cuda(cusparseCreateCsr(&descriptor, order, order, job.row_starts.back(), arrays[0].get(),
                                 arrays[1].get(), arrays[2].get(), CUSPARSE_INDEX_32I,
                                 CUSPARSE_INDEX_32I, CUSPARSE_INDEX_BASE_ZERO, cuda_type<T>));
  }

  int order;
  std::array<std::shared_ptr<void>, 3> arrays;
  cusparseSpMatDescr_t descriptor = nullptr;
};

/// Preprocesses a product, and gives a function that queues it. `call(routine, last)` passes a
/// routine the common arguments.
std::function<void()> preprocessed(const auto& call, auto size_of_buffer, auto preprocess,
                                   auto multiply) {
  std::size_t bytes = 0;
  call(size_of_buffer, &bytes);
  const auto buffer = on_gpu<char>(nullptr, bytes + 1);
  call(preprocess, buffer.get());
  return [buffer, call, multiply] { call(multiply, buffer.get()); };
}

template <class T>
std::function<void()> cusparse_times_vector(const cuda_matrix& a, const std::shared_ptr<T>& in,
                                            const std::shared_ptr<T>& out,
                                            cusparseSpMVAlg_t method) {
  cusparseDnVecDescr_t x = nullptr;
  cusparseDnVecDescr_t y = nullptr;
  check_cuda(cusparseCreateDnVec(&x, a.order, in.get(), cuda_type<T>));
  check_cuda(cusparseCreateDnVec(&y, a.order, out.get(), cuda_type<T>));
  return preprocessed(
      [a, x, y, method](auto routine, auto last) {
        check_cuda(routine(sparse_library(), plain, &one<T>, a.descriptor, x, &zero<T>, y,
                           cuda_type<T>, method, last));
      },
      cusparseSpMV_bufferSize, cusparseSpMV_preprocess, cusparseSpMV);
}

} // namespace benchmarks
