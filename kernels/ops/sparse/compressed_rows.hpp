// Reading and building compressed rows on the host.
#pragma once

#include "ir/types.hpp"

#include <tilia/detail/numbers.hpp>
#include <tilia/detail/sparse.hpp>

#include <algorithm>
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
inline auto places_in(const sparse_pattern& pattern, index row) {
  const index* const starts = pattern.row_starts.data() + row;
  return std::views::iota(starts[0], starts[1]);
}

inline index column_at(const sparse_pattern& pattern, index place) {
  return pattern.columns[static_cast<std::size_t>(place)];
}

inline std::span<const std::int32_t> columns_in(const sparse_pattern& pattern, index row) {
  const index* const starts = pattern.row_starts.data() + row;
  return {pattern.columns.data() + starts[0], pattern.columns.data() + starts[1]};
}

template <class T> const T* values_of(const sparse_data& a) {
  return reinterpret_cast<const T*>(a.values->read_on_host());
}

/// Throws `memory_error` if a size is beyond the limit.
void check_sparse_size(std::size_t rows, std::size_t columns);

/// A pattern that has no rows yet.
std::shared_ptr<sparse_pattern> new_pattern(std::size_t rows, std::size_t columns);

/// A matrix whose values are still to be written, to `values_to_fill`.
std::shared_ptr<sparse_data> unfilled(std::shared_ptr<const sparse_pattern> pattern,
                                      element_type type);

template <class T> T* values_to_fill(const sparse_data& a) {
  return reinterpret_cast<T*>(a.values->write_on_host(old_values::discard));
}

/// Builds a matrix row by row.
template <class T> class row_builder {
public:
  row_builder(std::size_t rows, std::size_t columns, std::size_t expected)
      : pattern_(new_pattern(rows, columns)) {
    pattern_->columns.reserve(expected);
    values_.reserve(expected);
  }

  /// Entries come in any order, and those in one column are added in that order.
  void add(index column, const T& value) {
    row_.emplace_back(static_cast<std::int32_t>(column), value);
  }

  /// Calls `add_more`. If both it and the calls before it add in order, the row needs no sort.
  template <class Add> void merge_with(const Add& add_more) {
    const auto before = std::ssize(row_);
    add_more();
    merged_.resize(row_.size());
    std::ranges::merge(row_.begin(), row_.begin() + before, row_.begin() + before, row_.end(),
                       merged_.begin(), {}, &entry::first, &entry::first);
    row_.swap(merged_);
  }

  void end_row() {
    if (!std::ranges::is_sorted(row_, {}, &entry::first))
      std::ranges::stable_sort(row_, {}, &entry::first);
    for (std::int32_t last = -1; const auto& [column, value] : row_) {
      if (column == std::exchange(last, column)) {
        values_.back() = static_cast<T>(wrapping(values_.back()) + wrapping(value));
      } else {
        pattern_->columns.push_back(column);
        values_.push_back(value);
      }
    }
    row_.clear();
    pattern_->row_starts.push_back(std::ssize(values_));
  }

  sparse_pointer finished() {
    pattern_->columns.shrink_to_fit();
    sparse_pointer made = unfilled(pattern_, type_of<T>());
    std::ranges::copy(values_, values_to_fill<T>(*made));
    return made;
  }

private:
  using entry = std::pair<std::int32_t, T>;

  std::shared_ptr<sparse_pattern> pattern_;
  std::vector<T> values_;
  std::vector<entry> row_;
  std::vector<entry> merged_;
};

} // namespace tilia::detail
