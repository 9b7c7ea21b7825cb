// Sparse times sparse by Gustavson's method, on the host's cores. A symbolic pass finds the
// pattern, which is used again for other values. Each entry is summed in ascending order of the
// inner index.
#include "ir/numbers.hpp"
#include "ir/vectors.hpp"
#include "ops/sparse/row_builder.hpp"
#include "runtime/process.hpp"
#include "runtime/thread_pool.hpp"

#include <numeric>

namespace tilia::detail {
namespace {

/// Runs of rows with about equal numbers of terms, one for each thread.
class row_shares {
public:
  row_shares(const compressed_rows& a, const compressed_rows& b) {
    std::vector<index> terms{0};
    terms.reserve(static_cast<std::size_t>(a.size.rows) + 1);
    for (index i = 0, sum = 0; i < a.size.rows; ++i) {
      for (const index inner : columns_in(a, i))
        sum += std::ssize(columns_in(b, inner));
      terms.push_back(sum);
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
  template <class Work> void run(const Work& work) {
    threads_.run(count(),
                 [&](std::size_t share) { work(share, starts_[share], starts_[share + 1]); });
  }

private:
  std::vector<index> starts_;
  index terms_ = 0;
  thread_pool threads_;
};

/// Each of a few distinct columns goes straight to its rank, which vectors count sooner than a sort
/// would compare.
void append_sorted(std::vector<std::int32_t>& to, std::span<std::int32_t> row) {
  if (row.size() > 128) {
    std::ranges::sort(row);
    to.append_range(row);
    return;
  }
  to.resize(to.size() + row.size());
  std::int32_t* const out = to.data() + to.size() - row.size();
  with_vectors([=] {
    for (const std::int32_t column : row) {
      std::int32_t rank = 0;
      for (const std::int32_t other : row)
        rank += other < column ? 1 : 0;
      out[rank] = column;
    }
  });
}

std::shared_ptr<const sparse_pattern>
product_pattern(const compressed_rows& a, const compressed_rows& b, row_shares& shares) {
  const auto width = static_cast<std::size_t>(b.size.columns);
  array row_starts = new_array<index>(a.size.rows + 1);
  auto* const starts = reinterpret_cast<index*>(row_starts->write_on_host());
  std::vector<std::vector<std::int32_t>> found(shares.count());
  shares.run([&](std::size_t share, index first, index end) {
    std::vector<std::int32_t> columns;
    std::vector<std::int32_t> last_row_list(width, -1);
    std::vector<std::int32_t> row(width + 1);
    std::int32_t* const last_rows = last_row_list.data();
    for (auto i = static_cast<std::int32_t>(first); i < end; ++i) {
      std::size_t length = 0;
      for (const index inner : columns_in(a, i))
        for (const std::int32_t column :
             columns_in(b, inner)) { // with no branch, which would be a poor guess
          row[length] = column;
          length += std::exchange(last_rows[column], i) != i ? 1U : 0U;
        }
      append_sorted(columns, {row.data(), length});
      starts[i + 1] = static_cast<index>(length);
    }
    found[share] = std::move(columns);
  });
  std::partial_sum(starts, starts + a.size.rows + 1, starts);
  const index count = starts[a.size.rows];
  array all = new_array<std::int32_t>(count);
  auto* next = entries_to_fill<std::int32_t>(all);
  for (std::vector<std::int32_t>& columns : found)
    next = std::ranges::copy(std::vector(std::move(columns)), next).out;
  return new_pattern({a.size.rows, b.size.columns}, count, std::move(row_starts), std::move(all));
}

/// The terms of the rows of a product.
template <class T> struct product_terms {
  product_terms(const sparse_data& left, const sparse_data& right)
      : a(left.pattern->on_host()), b(right.pattern->on_host()), a_values(values_of<T>(left)),
        b_values(values_of<T>(right)) {}

  /// Calls `add(column, term)` for each.
  template <class Add> void of_row(index i, Add add) const {
    for (const index outer : places_in(a, i))
      for (const T factor = a_values[outer]; const index place : places_in(b, a.columns[outer]))
        add(b.columns[place], times(factor, b_values[place]));
  }

  compressed_rows a, b;
  const T* a_values;
  const T* b_values;
};

template <class T>
void multiply_values(const product_terms<T>& terms, const sparse_data& c, row_shares& shares) {
  const compressed_rows rows = c.pattern->on_host();
  T* const out = values_to_fill<T>(c);
  shares.run([&](std::size_t /*share*/, index first, index end) {
    std::vector<decltype(wrapping(T()))> row(static_cast<std::size_t>(rows.size.columns));
    auto* const sums = row.data();
    for (index i = first; i < end; ++i) {
      terms.of_row(i, [sums](index column, auto term) { sums[column] += term; });
      for (const index place : places_in(rows, i))
        out[place] = static_cast<T>(std::exchange(sums[rows.columns[place]], {}));
    }
  });
}

/// For terms too few to pay for an array as long as a row.
template <class T> sparse_pointer multiply_by_sorting(const product_terms<T>& terms) {
  row_builder<T> built(static_cast<std::size_t>(terms.a.size.rows),
                       static_cast<std::size_t>(terms.b.size.columns));
  for (index i = 0; i < terms.a.size.rows; ++i) {
    terms.of_row(i, [&](index column, auto term) { built.add(column, static_cast<T>(term)); });
    built.end_row();
  }
  return built.finished();
}

} // namespace

sparse_pointer sparse_product_on_host(const sparse_data& a, const sparse_data& b) {
  return with_sparse_type(a.type, [&]<class T>(type_tag<T>) {
    const product_terms<T> terms(a, b);
    row_shares shares(terms.a, terms.b);
    if (shares.terms() < terms.b.size.columns / 16)
      return multiply_by_sorting(terms);
    sparse_pointer c =
        unfilled(a.pattern->last_product.get(
                     b.pattern->serial, [&] { return product_pattern(terms.a, terms.b, shares); }),
                 a.type);
    multiply_values(terms, *c, shares);
    return c;
  });
}

} // namespace tilia::detail
