// Transposes, parts and sums of sparse matrices, on the host.
#include "ir/core.hpp"
#include "ir/numbers.hpp"
#include "ops/sparse/row_builder.hpp"

#include <tilia/detail/slicers.hpp>
#include <tilia/error.hpp>

#include <fmt/core.h>

#include <numeric>

namespace tilia::detail {
namespace {

/// Calls `move(i, from, to)` for each entry, with its row and its places in a matrix and in the
/// transpose, whose rows begin at `starts`.
template <class Move>
void turn_entries(const compressed_rows& rows, const index* starts, Move move) {
  std::vector<index> next(starts, starts + rows.size.columns);
  for (index i = 0; i < rows.size.rows; ++i)
    for (const index place : places_in(rows, i))
      move(i, place, next[static_cast<std::size_t>(rows.columns[place])]++);
}

std::shared_ptr<sparse_pattern> turn_pattern(const sparse_pattern& pattern) {
  const compressed_rows rows = pattern.on_host();
  auto turned =
      new_pattern({rows.size.columns, rows.size.rows}, pattern.count,
                  new_array<index>(rows.size.columns + 1), new_array<std::int32_t>(pattern.count));
  auto* const starts = reinterpret_cast<index*>(turned->row_starts->write_on_host());
  for (index place = 0; place < pattern.count; ++place)
    ++starts[rows.columns[place] + 1];
  std::partial_sum(starts, starts + rows.size.columns + 1, starts);
  turn_entries(rows, starts,
               [columns = entries_to_fill<std::int32_t>(turned->columns)](index i, index /*from*/,
                                                                          index to) {
                 columns[to] = static_cast<std::int32_t>(i);
               });
  return turned;
}

/// Merges the rows, which leaves only the repeats to be added.
template <class T> sparse_pointer merged(const sparse_data& left, const sparse_data& right) {
  const compressed_rows a = left.pattern->on_host();
  const compressed_rows b = right.pattern->on_host();
  const T* const a_values = values_of<T>(left);
  const T* const b_values = values_of<T>(right);
  unsorted_rows<T> both(a.size, left.count() + right.count());
  for (index i = 1, p = 0, q = 0; i <= a.size.rows; ++i) {
    both.starts[i] = a.row_starts[i] + b.row_starts[i];
    for (index place = p + q; place < both.starts[i]; ++place) {
      const bool is_left =
          q == b.row_starts[i] || (p < a.row_starts[i] && a.columns[p] <= b.columns[q]);
      both.columns[place] = is_left ? a.columns[p] : b.columns[q];
      both.values[place] = is_left ? a_values[p++] : b_values[q++];
    }
  }
  return both.finished();
}

void check_indices_below(const std::vector<index>& indices, index limit) {
  for (const index wanted : indices)
    if (wanted < 0 || wanted >= limit)
      throw shape_error(
          fmt::format("project: there is no index {} among {}; they count from 0", wanted, limit));
}

} // namespace

sparse_pointer derived(const sparse_data& a, const memo<sparse_data>& kept,
                       const std::function<std::shared_ptr<sparse_data>()>& make) {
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
transposed_pattern(const std::shared_ptr<const sparse_pattern>& source,
                   const std::function<std::shared_ptr<sparse_pattern>()>& make) {
  if (auto known = source->transpose_of.lock())
    return known;
  return source->transposed.get(0, [&] {
    std::shared_ptr<sparse_pattern> made = make();
    made->transpose_of = source;
    return made;
  });
}

std::shared_ptr<sparse_data> transposed_on_host(const sparse_data& a) {
  auto turned =
      unfilled(transposed_pattern(a.pattern, [&] { return turn_pattern(*a.pattern); }), a.type);
  with_sparse_type(a.type, [&]<class T>(type_tag<T>) {
    turn_entries(a.pattern->on_host(), turned->pattern->on_host().row_starts,
                 [in = values_of<T>(a), out = values_to_fill<T>(*turned)](
                     index /*row*/, index from, index to) { out[to] = in[from]; });
  });
  return turned;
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
  check_same_size("sparse sum", a.pattern->size, b.pattern->size);
  return with_sparse_type(a.type, [&]<class T>(type_tag<T>) { return merged<T>(a, b); });
}

sparse_pointer sparse_part(const sparse_data& a, const std::vector<index>& rows,
                           const std::vector<index>& columns) {
  const compressed_rows pattern = a.pattern->on_host();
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
    row_builder<T> built(rows.size(), columns.size());
    for (const index row : rows) {
      for (const index place : places_in(pattern, row))
        for (index j = first_place(pattern.columns[place]); j >= 0;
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
