// Seeded sparse matrices of each kind that the kernels treat apart. Their entries are small whole
// numbers, so every product is exact.
#pragma once

#include "support/rows.hpp"

#include <Eigen/SparseCore>

#include <random>
#include <vector>

namespace tests {

enum class sparsity { constant_stencil, stencil, band, ragged, scattered, far_apart, long_rows };
inline const std::vector sparsities{
    sparsity::constant_stencil, sparsity::stencil,   sparsity::band,     sparsity::ragged,
    sparsity::scattered,        sparsity::far_apart, sparsity::long_rows};

template <class T> using eigen_dense = Eigen::Matrix<T, Eigen::Dynamic, Eigen::Dynamic>;

template <class T> T small_number(std::minstd_rand& random) {
  const auto part = [&] {
    return static_cast<tilia::detail::real_t<T>>(static_cast<int>(random() % 9) - 4);
  };
  if constexpr (tilia::detail::is_complex<T>)
    return {part(), part()};
  else
    return part();
}

/// The same entries in both libraries.
template <class T> struct sparse_pair {
  sparse_pair(sparsity kind, int height, unsigned seed = 1)
      : theirs(height, kind == sparsity::far_apart ? 70001 : height + 3) {
    std::minstd_rand random(seed);
    const auto width = static_cast<int>(theirs.cols());
    const auto below = [&](int end) {
      return static_cast<int>(random() % static_cast<unsigned>(end));
    };
    std::vector<tilia::triplet<T>> entries;
    std::vector<Eigen::Triplet<T>> same;
    const auto add = [&](int i, int j) {
      if (j < 0 || j >= width)
        return;
      const T value = kind == sparsity::constant_stencil ? static_cast<T>(i == j ? 4 : -1)
                                                         : small_number<T>(random);
      entries.emplace_back(i, j, value);
      same.emplace_back(i, j, value);
    };
    for (int i = height - 1; i >= 0; --i) {
      if (kind == sparsity::constant_stencil || kind == sparsity::stencil) {
        for (const int step : {19, -1, 0, 1, -19})
          if (step != 1 || i % 19 != 18)
            add(i, i + step);
        continue;
      }
      const int usual =
          kind == sparsity::band || kind == sparsity::scattered ? 6 : below(4) * below(5);
      for (int count = kind == sparsity::long_rows && i % 97 == 3 ? 200 + 9 * i : usual; count > 0;
           --count)
        add(i, kind == sparsity::band ? i + below(90) - 45 : below(width));
    }
    theirs.setFromTriplets(same.begin(), same.end());
    ours = {static_cast<std::size_t>(height), static_cast<std::size_t>(width), entries};
  }

  Eigen::SparseMatrix<T> theirs;
  tilia::sparse_matrix<T> ours;
};

/// Whether the same positions are stored, with the same values.
template <class T>
bool are_same(const tilia::sparse_matrix<T>& ours,
              const Eigen::SparseMatrix<T, Eigen::RowMajor>& theirs) {
  if (static_cast<Eigen::Index>(ours.size1()) != theirs.rows() ||
      static_cast<Eigen::Index>(ours.size2()) != theirs.cols() ||
      static_cast<Eigen::Index>(ours.nonzeros()) != theirs.nonZeros())
    return false;
  auto entry = ours.begin();
  for (Eigen::Index i = 0; i < theirs.rows(); ++i)
    for (typename Eigen::SparseMatrix<T, Eigen::RowMajor>::InnerIterator next(theirs, i); next;
         ++next, ++entry)
      if ((*entry).row != static_cast<std::size_t>(i) ||
          (*entry).column != static_cast<std::size_t>(next.col()) || (*entry).value != next.value())
        return false;
  return true;
}

} // namespace tests
