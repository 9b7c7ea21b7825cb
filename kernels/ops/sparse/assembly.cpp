// Sparse matrices from the user's entries, which are checked first.
#include "host/evaluate.hpp"
#include "ir/views.hpp"
#include "ops/sparse/row_builder.hpp"

#include <tilia/error.hpp>

#include <fmt/core.h>

#include <atomic>
#include <limits>
#include <numeric>

namespace tilia::detail {
namespace {

extent size_of(const sparse_shape& shape) {
  return {static_cast<index>(shape.rows), static_cast<index>(shape.columns)};
}

void check_inside(const sparse_shape& shape, std::size_t number, std::size_t row,
                  std::size_t column) {
  if (row >= shape.rows || column >= shape.columns)
    throw shape_error(fmt::format(
        "sparse_matrix: entry {} is at ({}, {}), outside a {}x{} matrix; indices count from 0",
        number, static_cast<index>(row), static_cast<index>(column), shape.rows, shape.columns));
}

void check_row_starts(std::size_t rows, const std::vector<index>& starts, index columns,
                      index values) {
  if (starts.size() != rows + 1)
    throw shape_error(fmt::format("sparse_matrix: {} rows need {} row starts, and there are {}",
                                  rows, rows + 1, starts.size()));
  if (starts.front() != 0 || starts.back() != columns || columns != values)
    throw shape_error(fmt::format(
        "sparse_matrix: the row starts run from {} to {}, with {} column indices and {} "
        "values; they must run from 0 to the number of each",
        starts.front(), starts.back(), columns, values));
  if (const auto fall = std::ranges::is_sorted_until(starts); fall != starts.end())
    throw shape_error(fmt::format("sparse_matrix: row start {} is less than the one before it",
                                  fall - starts.begin()));
}

template <class T>
sparse_pointer from_triplets(const sparse_shape& shape, std::span<const triplet<T>> entries) {
  unsorted_rows<T> rows(size_of(shape), std::ssize(entries));
  // A counting sort, in which the start of each row moves on to become that of the next.
  for (std::size_t k = 0; k < entries.size(); ++k) {
    check_inside(shape, k, entries[k].row, entries[k].column);
    ++rows.starts[entries[k].row + 2];
  }
  std::partial_sum(rows.starts, rows.starts + shape.rows + 2, rows.starts);
  for (const triplet<T>& entry : entries) {
    const index place = rows.starts[entry.row + 1]++;
    rows.columns[place] = static_cast<std::int32_t>(entry.column);
    rows.values[place] = entry.value;
  }
  return rows.finished();
}

} // namespace

void check_sparse_size(std::size_t rows, std::size_t columns) {
  constexpr std::size_t most = std::numeric_limits<std::int32_t>::max();
  if (std::max(rows, columns) > most)
    throw memory_error(
        fmt::format("a sparse matrix has at most {} rows and columns, and this is {}x{}", most,
                    static_cast<index>(rows), static_cast<index>(columns)));
}

std::shared_ptr<sparse_pattern> new_pattern(extent size, index count, array row_starts,
                                            array columns) {
  static std::atomic<index> made_so_far;
  auto made = std::make_shared<sparse_pattern>();
  made->size = size;
  made->count = count;
  made->row_starts = std::move(row_starts);
  made->columns = std::move(columns);
  made->serial = ++made_so_far;
  return made;
}

std::shared_ptr<sparse_data> unfilled(std::shared_ptr<const sparse_pattern> pattern,
                                      element_type type) {
  auto made = std::make_shared<sparse_data>();
  made->pattern = std::move(pattern);
  made->type = type;
  made->values =
      std::make_shared<storage>(static_cast<std::size_t>(made->count() * facts(type).bytes));
  return made;
}

sparse_pointer with_values(const sparse_data& a, element_type type,
                           std::shared_ptr<storage> values) {
  if (const index given = static_cast<index>(values->bytes()) / facts(type).bytes;
      given != a.count())
    throw shape_error(fmt::format(
        "set_values: the matrix stores {} entries, and {} values are given", a.count(), given));
  auto made = std::make_shared<sparse_data>();
  made->pattern = a.pattern;
  made->type = type;
  made->values = std::move(values);
  return made;
}

sparse_pointer sparse_from_triplets(sparse_shape shape, const void* triplets, std::size_t count) {
  check_sparse_size(shape.rows, shape.columns);
  return with_sparse_type(shape.type, [&]<class T>(type_tag<T>) {
    return from_triplets<T>(shape, {static_cast<const triplet<T>*>(triplets), count});
  });
}

sparse_pointer sparse_from_rows(sparse_shape shape, const std::vector<index>& row_starts,
                                const std::vector<index>& columns, const view& values) {
  check_sparse_size(shape.rows, shape.columns);
  check_row_starts(shape.rows, row_starts, std::ssize(columns), values.size.rows);
  return with_sparse_type(shape.type, [&]<class T>(type_tag<T>) {
    const T* const given =
        reinterpret_cast<const T*>(values.memory->read_on_host()) + values.offset;
    unsorted_rows<T> rows(size_of(shape), std::ssize(columns));
    std::ranges::copy(row_starts, rows.starts);
    std::copy_n(given, columns.size(), rows.values);
    for (std::size_t i = 0, k = 0; i < shape.rows; ++i)
      for (; std::cmp_less(k, row_starts[i + 1]); ++k) {
        check_inside(shape, k, i, static_cast<std::size_t>(columns[k]));
        rows.columns[k] = static_cast<std::int32_t>(columns[k]);
      }
    return rows.finished();
  });
}

sparse_pointer sparse_from_dense(const view& entries) {
  return with_sparse_type(entries.type, [&]<class T>(type_tag<T>) {
    const T* const given =
        reinterpret_cast<const T*>(entries.memory->read_on_host()) + entries.offset;
    row_builder<T> built(static_cast<std::size_t>(entries.size.rows),
                         static_cast<std::size_t>(entries.size.columns));
    for (index i = 0; i < entries.size.rows; ++i) {
      for (index j = 0; j < entries.size.columns; ++j)
        if (const T value = given[distance(entries, {i, j})]; value != T())
          built.add(j, value);
      built.end_row();
    }
    return built.finished();
  });
}

sparse_pointer sparse_converted(const sparse_data& a, element_type type) {
  return a.converted.get(std::to_underlying(type), [&] {
    sparse_pointer made = unfilled(a.pattern, type);
    copy_on_host({a.values->read_on_host(), a.values_view()},
                 {values_to_fill<std::byte>(*made), made->values_view()});
    return made;
  });
}

index place_of(const sparse_pattern& pattern, extent position) {
  const compressed_rows rows = pattern.on_host();
  const std::span<const std::int32_t> row = columns_in(rows, position.rows);
  const auto found = std::ranges::lower_bound(row, position.columns);
  return found != row.end() && *found == position.columns ? &*found - rows.columns : -1;
}

} // namespace tilia::detail
