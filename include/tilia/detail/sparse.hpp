// Sparse matrices as the compiled library has them: compressed rows, which never change.
#pragma once

#include <tilia/detail/export.hpp>
#include <tilia/detail/node.hpp>
#include <tilia/detail/storage.hpp>
#include <tilia/slice.hpp>

#include <cstddef>
#include <cstdint>
#include <memory>
#include <mutex>
#include <type_traits>
#include <vector>

namespace tilia {

/// One stored entry of a sparse matrix.
template <class T> struct triplet {
  triplet() = default;
  template <class Row, class Column,
            std::enable_if_t<std::is_integral_v<Row> && std::is_integral_v<Column>, int> = 0>
  triplet(Row i, Column j, const T& entry)
      : row(static_cast<std::size_t>(i)), column(static_cast<std::size_t>(j)), value(entry) {}

  std::size_t row = 0;
  std::size_t column = 0;
  T value{};
};

namespace detail {

/// Something that is made at its first use, and kept until it is wanted for another key. If it is
/// `Held` by a weak pointer, it is kept only while it has other owners.
template <class T, template <class> class Held = std::shared_ptr> class memo {
public:
  template <class Make> std::shared_ptr<const T> get(index key, const Make& make) const {
    const std::scoped_lock lock(mutex_);
    std::shared_ptr<const T> found = std::weak_ptr<const T>(held_).lock();
    if (!found || key != key_) {
      held_ = found = make();
      key_ = key;
    }
    return found;
  }

private:
  mutable std::mutex mutex_;
  mutable index key_ = 0;
  mutable Held<const T> held_;
};

struct sliced_pattern;
struct sliced_values;

/// Row i has the entries from `row_starts[i]` up to `row_starts[i + 1]`, in ascending columns.
struct compressed_rows {
  extent size;
  const index* row_starts;
  const std::int32_t* columns;
};

/// Compressed rows that may have been made on a device.
struct sparse_pattern {
  extent size;
  index count = 0;
  std::shared_ptr<storage> row_starts;
  std::shared_ptr<storage> columns;
  /// No other pattern has this number.
  index serial = 0;
  memo<sliced_pattern> slices;
  memo<sparse_pattern> transposed;
  std::weak_ptr<const sparse_pattern> transpose_of;
  memo<sparse_pattern, std::weak_ptr> last_product;

  compressed_rows on_host() const {
    return {size, reinterpret_cast<const index*>(row_starts->read_on_host()),
            reinterpret_cast<const std::int32_t*>(columns->read_on_host())};
  }
};

struct sparse_data : std::enable_shared_from_this<sparse_data> {
  std::shared_ptr<const sparse_pattern> pattern;
  element_type type{};
  std::shared_ptr<storage> values;
  memo<sliced_values> slices;
  memo<sparse_data> transposed;
  memo<sparse_data> conjugated;
  memo<sparse_data> converted;
  std::weak_ptr<const sparse_data> transpose_of;
  /// How many memos lie between it and a matrix that is in none.
  int depth = 0;

  index count() const { return pattern->count; }
  view values_view() const { return {values.get(), type, {count(), 1}, 0, 1, count()}; }
};

using sparse_pointer = std::shared_ptr<const sparse_data>;

/// What is common to every source of entries. Sizes beyond 2³¹ − 1 are a `memory_error`.
struct sparse_shape {
  element_type type;
  std::size_t rows;
  std::size_t columns;
};

/// These take entries of the shape's type, and throw `shape_error` for any that is out of place.
TILIA_API sparse_pointer sparse_from_triplets(sparse_shape shape, const void* triplets,
                                              std::size_t count);
TILIA_API sparse_pointer sparse_from_rows(sparse_shape shape, const std::vector<index>& row_starts,
                                          const std::vector<index>& columns, const view& values);

/// The entries of a dense matrix that are not zero.
TILIA_API sparse_pointer sparse_from_dense(const view& entries);

/// The same pattern with other values. Throws `shape_error` unless they are as many.
TILIA_API sparse_pointer with_values(const sparse_data& a, element_type type,
                                     std::shared_ptr<storage> values);

/// These are kept with `a`, and so cost nothing the next time.
TILIA_API sparse_pointer sparse_transposed(const sparse_data& a);
TILIA_API sparse_pointer sparse_conjugated(const sparse_data& a);
TILIA_API sparse_pointer sparse_converted(const sparse_data& a, element_type type);

/// The operands of these have one type.
TILIA_API sparse_pointer sparse_sum(const sparse_data& a, const sparse_data& b);
TILIA_API sparse_pointer sparse_product(const sparse_data& a, const sparse_data& b);

/// Entry (i, j) is entry `(rows[i], columns[j])` of `a`.
TILIA_API sparse_pointer sparse_part(const sparse_data& a, const std::vector<index>& rows,
                                     const std::vector<index>& columns);
TILIA_API std::vector<index> sliced_indices(const slice& wanted, index length);

/// The place of an entry among the values, or −1 if it is not stored.
TILIA_API index place_of(const sparse_pattern& pattern, extent position);

TILIA_API std::vector<index> reverse_cuthill_mckee(const sparse_data& a);

/// The core `a·dense`, which refers to `a` and fills in `rows` as its other operand. If the user
/// wrote the transpose of that, so does an error.
TILIA_API node sparse_times(const sparse_data& a, element_type type, node& rows, node& dense,
                            bool is_turned);

} // namespace detail
} // namespace tilia
