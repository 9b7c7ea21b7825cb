// Transposes, parts and sums of sparse matrices, on the host.
#include "ir/core.hpp"
#include "ir/numbers.hpp"
#include "ops/sparse/compressed_rows.hpp"

#include <tilia/detail/slicers.hpp>
#include <tilia/error.hpp>

#include <fmt/core.h>

#include <numeric>

namespace tilia::detail {
namespace {

/// Calls `move(i, from, to)` for each entry, with its row and its places in a matrix and in the
/// transpose, whose rows begin at `next`.
template <class Move>
void turn_entries(const sparse_pattern& pattern, std::vector<index> next, Move move) {
  for (index i = 0; i < pattern.size.rows; ++i)
    for (const index place : places_in(pattern, i))
      move(i, place, next[static_cast<std::size_t>(column_at(pattern, place))]++);
}

/// Keeps what is derived from a matrix, unless that would make a chain without end.
template <class Make>
sparse_pointer derived(const sparse_data& a, const memo<sparse_data>& kept, const Make& make) {
  constexpr int deepest = 3;
  if (a.depth == deepest)
    return make();
  return kept.get(0, [&] {
    std::shared_ptr<sparse_data> made = make();
    made->depth = a.depth + 1;
    return made;
  });
}

std::shared_ptr<const sparse_pattern>
turn_pattern(const std::shared_ptr<const sparse_pattern>& source) {
  const sparse_pattern& pattern = *source;
  const auto rows = static_cast<std::size_t>(pattern.size.columns);
  auto turned = new_pattern(rows, static_cast<std::size_t>(pattern.size.rows));
  turned->transpose_of = source;
  std::vector<index>& starts = turned->row_starts;
  starts.resize(rows + 1);
  for (const std::int32_t column : pattern.columns)
    ++starts[static_cast<std::size_t>(column) + 1];
  std::partial_sum(starts.begin(), starts.end(), starts.begin());
  turned->columns.resize(pattern.columns.size());
  turn_entries(pattern, starts, [&](index i, index /*from*/, index to) {
    turned->columns[static_cast<std::size_t>(to)] = static_cast<std::int32_t>(i);
  });
  return turned;
}

template <class T> void add_row(row_builder<T>& built, const sparse_data& a, index row) {
  const T* const values = values_of<T>(a);
  for (const index place : places_in(*a.pattern, row))
    built.add(column_at(*a.pattern, place), values[place]);
}

void check_indices_below(const std::vector<index>& indices, index limit) {
  for (const index wanted : indices)
    if (wanted < 0 || wanted >= limit)
      throw shape_error(
          fmt::format("project: there is no index {} among {}; they count from 0", wanted, limit));
}

} // namespace

sparse_pointer sparse_transposed(const sparse_data& a) {
  if (sparse_pointer source = a.transpose_of.lock())
    return source;
  return derived(a, a.transposed, [&] {
    const auto source = a.pattern->transpose_of.lock();
    auto turned = unfilled(
        source ? source : a.pattern->transposed.get(0, [&] { return turn_pattern(a.pattern); }),
        a.type);
    turned->transpose_of = a.weak_from_this();
    with_sparse_type(a.type, [&]<class T>(type_tag<T>) {
      turn_entries(*a.pattern, turned->pattern->row_starts,
                   [in = values_of<T>(a), out = values_to_fill<T>(*turned)](
                       index /*row*/, index from, index to) { out[to] = in[from]; });
    });
    return turned;
  });
}

sparse_pointer sparse_conjugated(const sparse_data& a) {
  if (parts_of(a.type) == 1)
    return a.shared_from_this();
  return derived(a, a.conjugated, [&] {
    auto made = unfilled(a.pattern, a.type);
    with_sparse_type(a.type, [&]<class T>(type_tag<T>) {
      std::transform(values_of<T>(a), values_of<T>(a) + a.count(), values_to_fill<T>(*made),
                     conjugate<T>);
    });
    return made;
  });
}

sparse_pointer sparse_sum(const sparse_data& a, const sparse_data& b) {
  const extent size = a.pattern->size;
  check_same_size("sparse sum", size, b.pattern->size);
  return with_sparse_type(a.type, [&]<class T>(type_tag<T>) {
    row_builder<T> built(static_cast<std::size_t>(size.rows),
                         static_cast<std::size_t>(size.columns),
                         static_cast<std::size_t>(std::max(a.count(), b.count())));
    for (index i = 0; i < size.rows; ++i) {
      add_row(built, a, i);
      built.merge_with([&] { add_row(built, b, i); });
      built.end_row();
    }
    return built.finished();
  });
}

sparse_pointer sparse_part(const sparse_data& a, const std::vector<index>& rows,
                           const std::vector<index>& columns) {
  const sparse_pattern& pattern = *a.pattern;
  check_indices_below(rows, pattern.size.rows);
  check_indices_below(columns, pattern.size.columns);
  // For each column of `a` from the least that is wanted, a list of the places that it goes to.
  const auto [least, most] =
      columns.empty() ? std::ranges::minmax_result<index>{0, -1} : std::ranges::minmax(columns);
  std::vector<index> first(static_cast<std::size_t>(most - least + 1), -1);
  std::vector<index> next(columns.size());
  for (std::size_t j = columns.size(); j-- > 0;)
    next[j] =
        std::exchange(first[static_cast<std::size_t>(columns[j] - least)], static_cast<index>(j));
  const auto first_place = [&](index column) {
    return column >= least && column <= most ? first[static_cast<std::size_t>(column - least)] : -1;
  };
  return with_sparse_type(a.type, [&]<class T>(type_tag<T>) {
    const T* const values = values_of<T>(a);
    row_builder<T> built(rows.size(), columns.size(), 0);
    for (const index row : rows) {
      for (const index place : places_in(pattern, row))
        for (index j = first_place(column_at(pattern, place)); j >= 0;
             j = next[static_cast<std::size_t>(j)])
          built.add(j, values[place]);
      built.end_row();
    }
    return built.finished();
  });
}

std::vector<index> sliced_indices(const slice& wanted, index length) {
  const window part = slices{wanted, range(0, 1)}({length, 1});
  check_sparse_size(static_cast<std::size_t>(part.size.rows), 1);
  return std::views::iota(index{0}, part.size.rows) |
         std::views::transform([&](index k) { return part.first.rows + k * part.down.rows; }) |
         std::ranges::to<std::vector>();
}

} // namespace tilia::detail
