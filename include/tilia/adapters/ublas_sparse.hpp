// copy() for the sparse matrices of Boost.uBLAS.
#pragma once

#include <tilia/sparse_matrix.hpp>

#include <boost/numeric/ublas/matrix_sparse.hpp>

#include <type_traits>
#include <vector>

namespace tilia {
namespace detail {

template <class M>
constexpr bool is_ublas_by_columns =
    std::is_same_v<typename M::orientation_category, boost::numeric::ublas::column_major_tag>;

/// A `coordinate_matrix` sorts its entries at each insertion, but not when they are pushed.
template <class M, class T>
auto append_to_ublas(M& to, std::size_t i, std::size_t j, const T& value, int /*preferred*/)
    -> decltype(to.push_back(i, j, value)) {
  to.push_back(i, j, value);
}
template <class M, class T>
void append_to_ublas(M& to, std::size_t i, std::size_t j, const T& value, long /*otherwise*/) {
  to.insert_element(i, j, value);
}

} // namespace detail

/// Copies the stored entries of any uBLAS matrix.
template <class E, class T>
void copy(const boost::numeric::ublas::matrix_expression<E>& from, sparse_matrix<T>& to) {
  std::vector<triplet<T>> entries;
  const auto add_lines = [&](auto line, const auto& end) {
    for (; line != end; ++line)
      for (auto next = line.begin(); next != line.end(); ++next)
        entries.emplace_back(next.index1(), next.index2(), detail::converted_entry<T>(*next));
  };
  if constexpr (detail::is_ublas_by_columns<E>)
    add_lines(from().begin2(), from().end2());
  else
    add_lines(from().begin1(), from().end1());
  to = sparse_matrix<T>(from().size1(), from().size2(), entries);
}

/// Copies into a `compressed_matrix`, `mapped_matrix` or `coordinate_matrix`, which takes the size.
template <class T, class M>
void copy(const sparse_matrix<T>& from, boost::numeric::ublas::matrix_container<M>& to) {
  // uBLAS inserts quickly only at the end.
  constexpr bool by_columns = detail::is_ublas_by_columns<M>;
  M filled(from.size1(), from.size2(), from.nonzeros());
  for (const triplet<T>& entry :
       by_columns ? sparse_matrix<T>(sparse_transposed(*from.data())) : from) {
    const auto i = by_columns ? entry.column : entry.row;
    const auto j = by_columns ? entry.row : entry.column;
    detail::append_to_ublas(filled, i, j,
                            detail::converted_entry<typename M::value_type>(entry.value), 0);
  }
  to().swap(filled);
}

} // namespace tilia
