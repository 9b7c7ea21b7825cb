// Sparse times sparse by Gustavson's method, on the host's cores. A symbolic pass finds the
// pattern, which is used again for other values. Each entry is summed in ascending order of the
// inner index.
#include "ir/core.hpp"
#include "ir/numbers.hpp"
#include "ops/sparse/compressed_rows.hpp"
#include "runtime/process.hpp"
#include "runtime/thread_pool.hpp"

#include <numeric>

namespace tilia::detail {
namespace {

/// Runs of rows with about equal numbers of terms, one for each thread.
class row_shares {
public:
  row_shares(const sparse_pattern& a, const sparse_pattern& b) {
    std::vector<index> terms{0};
    for (index i = 0; i < a.size.rows; ++i) {
      terms.push_back(terms.back());
      for (const index inner : columns_in(a, i))
        terms.back() += std::ssize(columns_in(b, inner));
    }
    terms_ = terms.back();
    // Each thread has an array as long as a row, which its terms must pay for.
    const index cores = is_forked_child() ? 1 : std::max(1U, std::thread::hardware_concurrency());
    const index count = std::clamp<index>(terms.back() / (b.size.columns + (1 << 16)), 1, cores);
    for (index share = 0; share < count; ++share)
      starts_.push_back(std::ranges::lower_bound(terms, terms.back() / count * share) -
                        terms.begin());
    starts_.push_back(a.size.rows);
  }

  index terms() const { return terms_; }
  std::size_t count() const { return starts_.size() - 1; }

  /// Calls `work(share, first_row, end_row)` for each, side by side.
  template <class Work> void run(const Work& work) const {
    thread_pool().run(count(),
                      [&](std::size_t share) { work(share, starts_[share], starts_[share + 1]); });
  }

private:
  std::vector<index> starts_;
  index terms_ = 0;
};

std::shared_ptr<const sparse_pattern>
product_pattern(const sparse_pattern& a, const sparse_pattern& b, const row_shares& shares) {
  const auto width = static_cast<std::size_t>(b.size.columns);
  auto made = new_pattern(static_cast<std::size_t>(a.size.rows), width);
  made->row_starts.resize(a.row_starts.size());
  std::vector<std::vector<std::int32_t>> found(shares.count());
  shares.run([&](std::size_t share, index first, index end) {
    std::vector<std::int32_t> columns;
    std::vector<std::int32_t> last_row(width, -1);
    for (index i = first; i < end; ++i) {
      const index before = std::ssize(columns);
      for (const index inner : columns_in(a, i))
        for (const std::int32_t column : columns_in(b, inner))
          if (std::exchange(last_row[static_cast<std::size_t>(column)],
                            static_cast<std::int32_t>(i)) != i)
            columns.push_back(column);
      std::sort(columns.begin() + before, columns.end());
      made->row_starts[static_cast<std::size_t>(i) + 1] = std::ssize(columns) - before;
    }
    found[share] = std::move(columns);
  });
  std::partial_sum(made->row_starts.begin(), made->row_starts.end(), made->row_starts.begin());
  made->columns.reserve(static_cast<std::size_t>(made->row_starts.back()));
  for (std::vector<std::int32_t>& columns : found)
    made->columns.append_range(std::exchange(columns, {}));
  return made;
}

template <class T>
void multiply_values(const sparse_data& a, const sparse_data& b, const sparse_data& c,
                     const row_shares& shares) {
  const T* const left = values_of<T>(a);
  const T* const right = values_of<T>(b);
  T* const out = values_to_fill<T>(c);
  shares.run([&](std::size_t /*share*/, index first, index end) {
    std::vector<decltype(wrapping(T()))> row(static_cast<std::size_t>(c.pattern->size.columns));
    auto* const sums = row.data();
    for (index i = first; i < end; ++i) {
      for (const index outer : places_in(*a.pattern, i))
        for (const index place : places_in(*b.pattern, column_at(*a.pattern, outer)))
          sums[column_at(*b.pattern, place)] += times(left[outer], right[place]);
      for (const index place : places_in(*c.pattern, i))
        out[place] = static_cast<T>(std::exchange(sums[column_at(*c.pattern, place)], {}));
    }
  });
}

/// For terms too few to pay for an array as long as a row.
template <class T> sparse_pointer multiply_by_sorting(const sparse_data& a, const sparse_data& b) {
  const T* const left = values_of<T>(a);
  const T* const right = values_of<T>(b);
  row_builder<T> built(static_cast<std::size_t>(a.pattern->size.rows),
                       static_cast<std::size_t>(b.pattern->size.columns), 0);
  for (index i = 0; i < a.pattern->size.rows; ++i) {
    for (const index outer : places_in(*a.pattern, i))
      for (const index place : places_in(*b.pattern, column_at(*a.pattern, outer)))
        built.add(column_at(*b.pattern, place), static_cast<T>(times(left[outer], right[place])));
    built.end_row();
  }
  return built.finished();
}

} // namespace

sparse_pointer sparse_product(const sparse_data& a, const sparse_data& b) {
  check_inner_sizes(a.pattern->size, b.pattern->size);
  const row_shares shares(*a.pattern, *b.pattern);
  if (shares.terms() < b.pattern->size.columns / 16)
    return with_sparse_type(a.type,
                            [&]<class T>(type_tag<T>) { return multiply_by_sorting<T>(a, b); });
  sparse_pointer c = unfilled(
      a.pattern->last_product.get(b.pattern->serial,
                                  [&] { return product_pattern(*a.pattern, *b.pattern, shares); }),
      a.type);
  with_sparse_type(a.type, [&]<class T>(type_tag<T>) { multiply_values<T>(a, b, *c, shares); });
  return c;
}

} // namespace tilia::detail
