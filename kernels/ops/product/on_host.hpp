// Small products on the host, of dense row-major arrays. Every sum is taken in the order of its
// depth, which keeps the product of a matrix and its transpose symmetric.
#pragma once

#include "ir/numbers.hpp"
#include "ir/tree.hpp"

#include <Eigen/Core>

namespace tilia::detail {

/// Height × Width entries of c = a·b. Fixed sizes keep the sums in registers.
template <int Height, int Width, class T>
void multiply_block(const T* a, const T* b, T* c, index columns, index depth) {
  if constexpr (std::is_floating_point_v<T>) { // compilers would make vectors along the depth
    using line = Eigen::Array<T, Width, 1>;
    Eigen::Array<T, Width, Height> sums = Eigen::Array<T, Width, Height>::Zero();
    for (index l = 0; l < depth; ++l) {
      const line terms = line::Map(b + l * columns);
#pragma GCC unroll 4
      for (int i = 0; i < Height; ++i)
        sums.col(i) += a[i * depth + l] * terms;
    }
#pragma GCC unroll 4
    for (int i = 0; i < Height; ++i)
      line::Map(c + i * columns) = sums.col(i);
  } else {
    for (index i = 0; i < Height; ++i) {
      std::array<decltype(wrapping(T())), Width> sums{};
      for (index l = 0; l < depth; ++l)
        for (std::size_t j = 0; j < sums.size(); ++j)
          sums[j] += times(a[i * depth + l], (b + l * columns)[j]);
      std::copy(sums.begin(), sums.end(), reinterpret_cast<decltype(sums.data())>(c + i * columns));
    }
  }
}

/// The columns from `first`, Width at a time and then in narrower blocks.
template <int Width, class T>
void multiply_columns(const T* a, const T* b, T* c, extent size, index depth, index first = 0) {
  constexpr int height = 4;
  const index end = first + (size.columns - first) / Width * Width;
  index i = 0;
  for (; i + height <= size.rows; i += height)
    for (index j = first; j < end; j += Width)
      multiply_block<height, Width>(a + i * depth, b + j, c + i * size.columns + j, size.columns,
                                    depth);
  for (; i < size.rows; ++i)
    for (index j = first; j < end; j += Width)
      multiply_block<1, Width>(a + i * depth, b + j, c + i * size.columns + j, size.columns, depth);
  if constexpr (Width > 1)
    multiply_columns<Width / 2>(a, b, c, size, depth, end);
}

/// A product or a batch, whose node gives the sizes.
template <class T> void multiply_members(const T* a, const T* b, T* c, const node& product) {
  const view result = natural_view(product);
  const extent size = result.size;
  const index depth = product.left().values.size.columns;
  for (index member = 0; member < result.batch.count; ++member)
    multiply_columns<32 / sizeof(T)>(a + member * size.rows * depth,
                                     b + member * depth * size.columns, c + member * count_of(size),
                                     size, depth);
}

} // namespace tilia::detail
