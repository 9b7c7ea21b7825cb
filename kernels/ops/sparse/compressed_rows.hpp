// Compressed rows, and reading them on the host.
#pragma once

#include "ir/types.hpp"
#include "ops/sparse/arrays.hpp"

#include <tilia/detail/numbers.hpp>
#include <tilia/detail/sparse.hpp>

#include <algorithm>
#include <functional>
#include <ranges>
#include <span>
#include <utility>

namespace tilia::detail {

/// Calls `visitor` with the `type_tag` of a type that sparse matrices can have.
template <class Visitor> auto with_sparse_type(element_type type, Visitor visitor) {
  return with_type(type, [&](auto tag) -> std::invoke_result_t<Visitor, type_tag<float>> {
    if constexpr (is_computed<typename decltype(tag)::type>)
      return visitor(tag);
    else
      std::unreachable();
  });
}

/// The places of a row's entries.
inline auto places_in(const compressed_rows& rows, index row) {
  return std::views::iota(rows.row_starts[row], rows.row_starts[row + 1]);
}

inline std::span<const std::int32_t> columns_in(const compressed_rows& rows, index row) {
  return {rows.columns + rows.row_starts[row], rows.columns + rows.row_starts[row + 1]};
}

template <class T> const T* values_of(const sparse_data& a) {
  return reinterpret_cast<const T*>(a.values->read_on_host());
}

/// Throws `memory_error` if a size is beyond the limit.
void check_sparse_size(std::size_t rows, std::size_t columns);

/// Takes arrays of `index` and of `std::int32_t`, which may still be written.
std::shared_ptr<sparse_pattern> new_pattern(extent size, index count, array row_starts,
                                            array columns);

/// These work on the host. A pattern that is known already is shared.
sparse_pointer sparse_product_on_host(const sparse_data& a, const sparse_data& b);
std::shared_ptr<sparse_data> transposed_on_host(const sparse_data& a);

/// Keeps what is derived from a matrix, unless that would make a chain without end.
sparse_pointer derived(const sparse_data& a, const memo<sparse_data>& kept,
                       const std::function<std::shared_ptr<sparse_data>()>& make);

/// The pattern of the transpose, which `make` gives if it is not yet known.
std::shared_ptr<const sparse_pattern>
transposed_pattern(const std::shared_ptr<const sparse_pattern>& source,
                   const std::function<std::shared_ptr<sparse_pattern>()>& make);

/// A matrix whose values are still to be written, to `values_to_fill`.
std::shared_ptr<sparse_data> unfilled(std::shared_ptr<const sparse_pattern> pattern,
                                      element_type type);

template <class T> T* values_to_fill(const sparse_data& a) {
  return reinterpret_cast<T*>(a.values->write_on_host(old_values::discard));
}

} // namespace tilia::detail
