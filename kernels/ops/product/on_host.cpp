#include "ops/product/on_host.hpp"

#include "host/arithmetic.hpp"
#include "ir/numbers.hpp"
#include "ir/tree.hpp"
#include "ir/vectors.hpp"

#include <algorithm>
#include <functional>

namespace tilia::detail {
namespace {

/// c = a·b, where the rows of b and c run along memory. Every sum is taken in the order of its
/// depth, which keeps the product of a matrix and its transpose symmetric.
template <class T> struct strided_product {
  const T* a;
  extent a_steps;
  const T* b;
  index b_step;
  T* c;
  extent size;
  index depth;

  /// Height × Width entries, whose sums stay in registers.
  template <int Height, int Width> void multiply_tile(index top, index left) const {
    const T* const rows = a + top * a_steps.rows;
    T* const corner = c + top * size.columns + left;
    if constexpr (std::is_floating_point_v<T>) { // compilers would make vectors along the depth
      constexpr int lanes = std::min<int>(Width, 32 / sizeof(T));
      constexpr int vectors = Width / lanes;
      using line [[gnu::vector_size(lanes * sizeof(T)), gnu::aligned(sizeof(T)), gnu::may_alias]] =
          T;
      line sums[Height * vectors] = {}; // NOLINT(modernize-avoid-c-arrays): it keeps the attributes
      for (index l = 0; l < depth; ++l) {
        const line* const terms = reinterpret_cast<const line*>(b + l * b_step + left);
#pragma GCC unroll 16
        for (int k = 0; k < Height * vectors; ++k)
          sums[k] += rows[k / vectors * a_steps.rows + l * a_steps.columns] * terms[k % vectors];
      }
#pragma GCC unroll 16
      for (int k = 0; k < Height * vectors; ++k)
        reinterpret_cast<line*>(corner + k / vectors * size.columns)[k % vectors] = sums[k];
    } else {
      for (index i = 0; i < Height; ++i) {
        std::array<decltype(wrapping(T())), Width> sums{};
        for (index l = 0; l < depth; ++l)
          for (std::size_t j = 0; j < sums.size(); ++j)
            sums[j] +=
                times(rows[i * a_steps.rows + l * a_steps.columns], (b + l * b_step + left)[j]);
        std::ranges::copy(sums, reinterpret_cast<decltype(sums.data())>(corner + i * size.columns));
      }
    }
  }

  /// The rows from `top`, Height at a time and then in lower tiles.
  template <int Height, int Width> void multiply_strip(index top, index left) const {
    for (; top + Height <= size.rows; top += Height)
      multiply_tile<Height, Width>(top, left);
    if constexpr (Height > 1)
      multiply_strip<Height / 2, Width>(top, left);
  }

  /// The columns from `left`, likewise.
  template <int Width = 64 / sizeof(T)> void multiply(index left = 0) const {
    for (; left + Width <= size.columns; left += Width)
      multiply_strip<std::is_floating_point_v<T> ? 4 : 1, Width>(0, left);
    if constexpr (Width > 1)
      multiply<Width / 2>(left);
  }

  /// The same for one row of a, a row of b at a time.
  void add_rows() const {
    std::fill_n(c, size.columns, T());
    for (index l = 0; l < depth; ++l) {
      const T factor = a[l * a_steps.columns];
      const T* const row = b + l * b_step;
      TILIA_IN_VECTORS
      for (index j = 0; j < size.columns; ++j)
        c[j] = static_cast<T>(wrapping(c[j]) + times(factor, row[j]));
    }
  }

  /// The same for one column of b, where both it and the rows of a run along memory.
  void take_inner_products() const {
    for (index i = 0; i < size.rows; ++i) {
      const T* const row = a + i * a_steps.rows;
      c[i] = static_cast<T>(fold_in_lanes(
          wrapping(T()), depth, [&](index l) { return times(row[l], b[l]); }, std::plus()));
    }
  }

  void operator()() const {
    if (size.columns == 1 && a_steps.columns == 1 && b_step == 1)
      take_inner_products();
    else if (size.rows == 1 && size.columns >= 64)
      add_rows();
    else
      multiply();
  }
};

template <class T> void run_product(const strided_product<T>& product) {
  if constexpr (is_residue<T>)
    product.multiply();
  else
    with_vectors(product);
}

} // namespace

void multiply_members(const node& product, const host_operands& in, std::byte* out) {
  with_arithmetic(product, [&](auto tag) {
    using T = decltype(tag)::type;
    const view result = natural_view(product);
    const extent size = result.size;
    const index depth = depth_of(product);
    for (index member = 0; member < result.batch.count; ++member)
      run_product<T>({reinterpret_cast<const T*>(in[0]) + member * size.rows * depth,
                      {depth, 1},
                      reinterpret_cast<const T*>(in[1]) + member * depth * size.columns,
                      size.columns,
                      reinterpret_cast<T*>(out) + member * count_of(size),
                      size,
                      depth});
  });
}

bool multiply_strided(arithmetic numbers, const host_view<const std::byte>& left,
                      const host_view<const std::byte>& right, std::byte* out) {
  auto a = left;
  auto b = right;
  // A row and a column are alike in memory, so a product with a vector may be taken as Bᵀ·Aᵀ.
  if (b.values.size.columns == 1 ? !runs_along_rows(a.values)
                                 : a.values.size.rows == 1 && !runs_along_rows(b.values)) {
    a = {right.base, transposed(right.values)};
    b = {left.base, transposed(left.values)};
  }
  const bool has_lines =
      b.values.size.columns == 1 ? b.values.row_stride == 1 : b.values.column_stride == 1;
  if (!has_lines || a.values.batch.count != 1)
    return false;
  with_arithmetic(numbers, [&](auto tag) {
    using T = decltype(tag)::type;
    run_product<T>({reinterpret_cast<const T*>(a.base) + a.values.offset,
                    {a.values.row_stride, a.values.column_stride},
                    reinterpret_cast<const T*>(b.base) + b.values.offset,
                    b.values.row_stride,
                    reinterpret_cast<T*>(out),
                    {a.values.size.rows, b.values.size.columns},
                    a.values.size.columns});
  });
  return true;
}

} // namespace tilia::detail
