// Other libraries' sparse matrices, to and from Tilia's: a vector of maps, Eigen's, or any with
// uBLAS's iterators.
#pragma once

#include <viennacl/tilia/copy.hpp>

#include <algorithm>
#include <map>
#include <vector>

namespace viennacl {

namespace tools {

/// A vector of maps with uBLAS's interface. It is square unless it is given a size.
template <class Maps> class maps_adapter {
  using index = typename Maps::value_type::key_type;

public:
  using value_type = typename Maps::value_type::mapped_type;
  using size_type = vcl_size_t;

  /// A place in a row.
  struct iterator2 {
    vcl_size_t row;
    decltype(std::declval<Maps&>()[0].begin()) place;

    auto& operator*() const { return place->second; }
    vcl_size_t index1() const { return row; }
    vcl_size_t index2() const { return static_cast<vcl_size_t>(place->first); }
    iterator2& operator++() { return *this = {row, std::next(place)}; }
    bool operator==(const iterator2& other) const { return place == other.place; }
    bool operator!=(const iterator2& other) const { return place != other.place; }
  };
  /// A row.
  struct iterator1 {
    vcl_size_t row;
    Maps* maps;

    iterator2 begin() const { return {row, (*maps)[row].begin()}; }
    iterator2 end() const { return {row, (*maps)[row].end()}; }
    vcl_size_t index1() const { return row; }
    iterator1& operator++() { return *this = {row + 1, maps}; }
    bool operator==(const iterator1& other) const { return row == other.row; }
    bool operator!=(const iterator1& other) const { return row != other.row; }
  };
  using const_iterator1 = iterator1;
  using const_iterator2 = iterator2;

  maps_adapter(Maps& maps) : maps_adapter(maps, maps.size(), maps.size()) {}
  maps_adapter(Maps& maps, vcl_size_t rows, vcl_size_t columns)
      : maps_(&maps), rows_(rows), columns_(columns) {}

  vcl_size_t size1() const { return rows_; }
  vcl_size_t size2() const { return columns_; }
  iterator1 begin1() const { return {0, maps_}; }
  iterator1 end1() const { return {maps_->size(), maps_}; }

  decltype(auto) operator()(vcl_size_t i, vcl_size_t j) const {
    auto& row = subscript(*maps_, i);
    if constexpr (std::is_const_v<Maps>) {
      const auto found = row.find(static_cast<index>(j));
      return value_type(found == row.end() ? 0 : found->second);
    } else {
      return row[static_cast<index>(j)];
    }
  }
  void clear() { maps_->assign(maps_->size(), {}); }
  void resize(vcl_size_t rows, vcl_size_t columns, bool preserve = true) {
    maps_->resize(rows);
    for (auto& row : *maps_)
      row.erase(row.lower_bound(static_cast<index>(preserve ? columns : 0)), row.end());
    rows_ = rows;
    columns_ = columns;
  }

private:
  Maps* maps_;
  vcl_size_t rows_, columns_;
};
template <class T, class Index = unsigned>
using sparse_matrix_adapter = maps_adapter<std::vector<std::map<Index, T>>>;
template <class T, class Index = unsigned>
using const_sparse_matrix_adapter = maps_adapter<const std::vector<std::map<Index, T>>>;

} // namespace tools

namespace foreign {

template <class M> using name_maps = typename M::value_type::mapped_type;
template <class M> using call_begin1 = decltype(std::declval<const M&>().begin1());
template <class M> using name_inner_iterator = typename M::InnerIterator;
template <class M> using call_make_compressed = decltype(std::declval<M&>().makeCompressed());

/// A sparse matrix of Tilia's uBLAS layer, which as an expression would be made dense.
template <class M>
inline constexpr bool is_converted_sparse =
    std::is_base_of_v<tilia::detail::gathered_tag, M> && allows<call_begin1, M>;

/// The stored entries of any sparse matrix. Maps have as many columns as they use, or `columns`.
template <class T, class M> tilia::sparse_matrix<T> sparse_from(const M& from, vcl_size_t columns) {
  if constexpr (tilia::detail::is_sparse<M>) {
    return from;
  } else if constexpr (is_special<M>) {
    return from.native();
  } else if constexpr (allows<name_maps, M>) {
    for (const auto& row : from)
      if (!row.empty())
        columns = std::max(columns, static_cast<vcl_size_t>(row.rbegin()->first) + 1);
    return sparse_from<T>(tools::maps_adapter<const M>(from, from.size(), columns), columns);
  } else {
    std::vector<tilia::triplet<T>> entries;
    if constexpr (allows<call_begin1, M>) {
      for (auto row = from.begin1(); row != from.end1(); ++row)
        for (auto next = row.begin(); next != row.end(); ++next)
          entries.emplace_back(next.index1(), next.index2(), static_cast<T>(*next));
    } else if constexpr (allows<name_inner_iterator, M>) {
      for (vcl_ptrdiff_t line = 0; line < from.outerSize(); ++line)
        for (typename M::InnerIterator next(from, line); next; ++next)
          entries.emplace_back(next.row(), next.col(), static_cast<T>(next.value()));
    } else {
      static_assert(is_special<M>,
                    "tilia: a sparse matrix on the host is a vector of maps, Eigen's, or one with "
                    "uBLAS's iterators; ViennaCL's other bindings are left out");
    }
    return {traits::size1(from), traits::size2(from), entries};
  }
}

/// What `setFromTriplets` reads.
template <class M> struct eigen_triplet {
  typename M::StorageIndex i, j;
  typename M::Scalar entry;

  auto row() const { return i; }
  auto col() const { return j; }
  const auto& value() const { return entry; }
};

/// Replaces the entries of any sparse matrix, and its size if that can change.
template <class M, class T>
void assign_sparse(M& to, const tilia::sparse_matrix<T>& from, bool keeps_zeros = true) {
  const auto for_each_kept = [&](auto visit) {
    for (const tilia::triplet<T>& entry : from)
      if (keeps_zeros || entry.value != T())
        visit(entry.row, entry.column, static_cast<entry_t<M>>(entry.value));
  };
  if constexpr (is_special<M>) {
    to.copy_from(from);
  } else if constexpr (allows<name_maps, M>) {
    tools::maps_adapter<M> adapted(to);
    assign_sparse(adapted, from, keeps_zeros);
  } else if constexpr (allows<call_make_compressed, M>) {
    using index = typename M::StorageIndex;
    std::vector<eigen_triplet<M>> entries;
    for_each_kept([&](auto i, auto j, auto value) {
      entries.push_back({static_cast<index>(i), static_cast<index>(j), value});
    });
    to.resize(static_cast<vcl_ptrdiff_t>(from.size1()), static_cast<vcl_ptrdiff_t>(from.size2()));
    to.setFromTriplets(entries.begin(), entries.end());
  } else if constexpr (allows<call_resize, M>) {
    to.resize(from.size1(), from.size2(), false);
    to.clear();
    for_each_kept([&](auto i, auto j, auto value) { to(i, j) = value; });
  } else {
    viennacl::copy(tilia::matrix<T>(from), to);
  }
}

/// Any matrix in a form that Tilia's functions take.
template <class T, class M>
decltype(auto) operand(const M& a, [[maybe_unused]] vcl_size_t columns) {
  if constexpr (tilia::detail::is_expression<M> && !is_converted_sparse<M>) {
    return a;
  } else if constexpr (is_special<M> || allows<name_maps, M> || allows<call_begin1, M> ||
                       allows<call_make_compressed, M>) {
    return sparse_from<T>(a, columns);
  } else {
    tilia::matrix<T> dense;
    viennacl::copy(a, dense);
    return dense;
  }
}

/// The same for a square one, with entries of its own type.
template <class M> decltype(auto) square_operand(const M& a) {
  if constexpr (is_standard<M>)
    return operand<entry_t<M>>(a, a.size());
  else
    return operand<entry_t<M>>(a, 0);
}

} // namespace foreign

} // namespace viennacl
