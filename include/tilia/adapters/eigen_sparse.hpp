// copy() for Eigen's sparse matrices.
#pragma once

#include <tilia/error.hpp>
#include <tilia/sparse_matrix.hpp>

#include <Eigen/SparseCore>

#include <algorithm>
#include <cstddef>
#include <limits>
#include <vector>

namespace tilia {

/// Copies any sparse Eigen matrix or expression.
template <class M, class T>
void copy(const Eigen::SparseMatrixBase<M>& from, sparse_matrix<T>& to) {
  using entry = typename M::Scalar;
  using by_rows = Eigen::SparseMatrix<entry, Eigen::RowMajor, typename M::StorageIndex>;
  const by_rows rows = from;
  std::vector<triplet<T>> entries;
  entries.reserve(static_cast<std::size_t>(rows.nonZeros()));
  for (Eigen::Index i = 0; i < rows.rows(); ++i)
    for (typename by_rows::InnerIterator next(rows, i); next; ++next)
      entries.emplace_back(i, next.col(), detail::converted_entry<T>(next.value()));
  to = sparse_matrix<T>(static_cast<std::size_t>(rows.rows()),
                        static_cast<std::size_t>(rows.cols()), entries);
}

/// Copies into an Eigen sparse matrix, which takes the size.
template <class T, class Entry, int Options, class Index>
void copy(const sparse_matrix<T>& from, Eigen::SparseMatrix<Entry, Options, Index>& to) {
  if (std::max({from.size1(), from.size2(), from.nonzeros()}) >
      static_cast<std::size_t>(std::numeric_limits<Index>::max()))
    throw shape_error("copy: the matrix is too large for the StorageIndex of Eigen's");
  Eigen::SparseMatrix<Entry, Eigen::RowMajor, Index> rows(static_cast<Eigen::Index>(from.size1()),
                                                          static_cast<Eigen::Index>(from.size2()));
  rows.resizeNonZeros(static_cast<Eigen::Index>(from.nonzeros()));
  const detail::index* const starts = from.data()->pattern->on_host().row_starts;
  std::transform(starts, starts + from.size1() + 1, rows.outerIndexPtr(),
                 [](auto start) { return static_cast<Index>(start); });
  Eigen::Index place = 0;
  for (const triplet<T>& entry : from) {
    rows.innerIndexPtr()[place] = static_cast<Index>(entry.column);
    rows.valuePtr()[place++] = detail::converted_entry<Entry>(entry.value);
  }
  to = rows;
}

} // namespace tilia
