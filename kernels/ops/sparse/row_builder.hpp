// Building compressed rows on the host.
#pragma once

#include "ops/sparse/compressed_rows.hpp"

#include <array>
#include <vector>

namespace tilia::detail {

/// Entries that are in their rows, though perhaps in no order there, and perhaps repeated.
template <class T> class unsorted_rows {
public:
  unsorted_rows(extent size, index count)
      : size_(size),
        arrays_{new_array<index>(size_.rows + 2), new_array<std::int32_t>(count),
                std::make_shared<storage>(static_cast<std::size_t>(count) * sizeof(T))},
        starts(reinterpret_cast<index*>(arrays_[0]->write_on_host())),
        columns(entries_to_fill<std::int32_t>(arrays_[1])), values(entries_to_fill<T>(arrays_[2])) {
  }

  /// Sorts each row where it is, and adds its repeats in the order in which they came.
  sparse_pointer finished() {
    const index given = starts[size_.rows];
    index count = 0;
    for (index i = 0, place = 0; i < size_.rows; starts[++i] = count) {
      const index end = starts[i + 1];
      sort(place, end);
      for (std::int32_t last = -1; place < end; ++place) {
        if (columns[place] == std::exchange(last, columns[place])) {
          values[count - 1] = static_cast<T>(wrapping(values[count - 1]) + wrapping(values[place]));
        } else {
          columns[count] = columns[place];
          values[count++] = values[place];
        }
      }
    }
    const auto kept = static_cast<std::size_t>(count);
    auto made =
        unfilled(new_pattern(size_, count, arrays_[0],
                             count == given ? arrays_[1] : stored_copy(std::span(columns, kept))),
                 type_of<T>());
    made->values = count == given ? arrays_[2] : stored_copy(std::span(values, kept));
    return made;
  }

private:
  void sort(index first, index end) {
    if (std::is_sorted(columns + first, columns + end))
      return;
    row_.clear();
    for (index place = first; place < end; ++place)
      row_.push_back({columns[place], place, values[place]});
    std::ranges::sort(row_, {}, [](const entry& e) { return std::pair(e.column, e.place); });
    for (const entry& e : row_) {
      columns[first] = e.column;
      values[first++] = e.value;
    }
  }

  struct entry {
    std::int32_t column;
    index place;
    T value;
  };

  extent size_;
  std::array<array, 3> arrays_;
  std::vector<entry> row_;

public:
  /// They begin as zeros, and have one to spare.
  index* starts;
  std::int32_t* columns;
  T* values;
};

/// For rows whose lengths are not known beforehand.
template <class T> class row_builder {
public:
  row_builder(std::size_t rows, std::size_t columns)
      : size_{static_cast<index>(rows), static_cast<index>(columns)} {
    check_sparse_size(rows, columns);
  }

  /// Entries come in any order, and those in one column are added in that order.
  void add(index column, const T& value) {
    columns_.push_back(static_cast<std::int32_t>(column));
    values_.push_back(value);
  }

  void end_row() { starts_.push_back(std::ssize(values_)); }

  sparse_pointer finished() const {
    unsorted_rows<T> rows(size_, starts_.back());
    std::ranges::copy(starts_, rows.starts);
    std::ranges::copy(columns_, rows.columns);
    std::ranges::copy(values_, rows.values);
    return rows.finished();
  }

private:
  extent size_;
  std::vector<index> starts_{0};
  std::vector<std::int32_t> columns_;
  std::vector<T> values_;
};

} // namespace tilia::detail
