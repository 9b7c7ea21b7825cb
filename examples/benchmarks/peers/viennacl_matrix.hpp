#pragma once

#include "opencl_device.hpp"

#define VIENNACL_WITH_OPENCL
#include <viennacl/linalg/prod.hpp>
#include <viennacl/matrix.hpp>

#include <algorithm>
#include <memory>
#include <type_traits>
#include <vector>

namespace benchmarks {

/// Points ViennaCL at Tilia's device. It must come before ViennaCL's first object.
inline void set_up_viennacl() {
  static const bool done = [] {
    static const cl::Device device = same_device();
    viennacl::ocl::setup_context(0, std::vector<cl_device_id>{device()});
    return true;
  }();
  static_cast<void>(done);
}

/// A ViennaCL matrix of dense entries, which it wants padded.
template <class T, bool ByRows>
auto viennacl_matrix(const T* entries, std::size_t rows, std::size_t columns) {
  set_up_viennacl();
  using layout = std::conditional_t<ByRows, viennacl::row_major, viennacl::column_major>;
  auto result = std::make_shared<viennacl::matrix<T, layout>>(rows, columns);
  const std::size_t length = ByRows ? columns : rows;
  const std::size_t pitch = ByRows ? result->internal_size2() : result->internal_size1();
  std::vector<T> padded(result->internal_size());
  for (std::size_t line = 0; line < (ByRows ? rows : columns); ++line)
    std::copy_n(entries + line * length, length, padded.data() + line * pitch);
  viennacl::fast_copy(padded.data(), padded.data() + padded.size(), *result);
  return result;
}

} // namespace benchmarks
