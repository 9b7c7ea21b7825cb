// What a matrix shares with the views and expressions that refer to it, and assignment to it.
#pragma once

#include <tilia/detail/checks.hpp>
#include <tilia/detail/export.hpp>
#include <tilia/detail/node.hpp>
#include <tilia/detail/storage.hpp>
#include <tilia/device.hpp>

#include <cstddef>
#include <memory>
#include <optional>

namespace tilia::detail {

enum class layout : bool { row_major, column_major };

/// What a matrix may do with its storage.
enum class storage_policy : unsigned char {
  free,    ///< exchange it for another at any time
  stable,  ///< keep it for as long as the size stays, because something else refers to it
  exposed, ///< the same, on the host, where the user may take pointers into it
  fixed    ///< keep it and the size: it is a part of another's, or the user's
};

struct handle {
  std::shared_ptr<storage> memory;
  view whole;
  layout order = layout::row_major;
  /// Where statements that assign to it run, if not on the thread's device.
  std::optional<device> home;
  storage_policy policy = storage_policy::free;
  /// The entries' modulus, or 0 if they are not residues.
  std::uint64_t modulus = 0;
};

/// A matrix whose policy is `exposed` is so from the start if it has no more entries than this.
inline constexpr index most_tiny_entries = 1024;

/// Throws `memory_error` for a size that could not be addressed.
TILIA_API extent checked_size(element_type type, std::size_t rows, std::size_t columns);

/// A matrix of zeros, which takes no memory until it is used.
TILIA_API handle allocate(element_type type, std::size_t rows, std::size_t columns, layout order,
                          storage_policy policy = storage_policy::free);

/// A matrix of zeros modulo p.
TILIA_API handle allocate(modulus p, std::size_t rows, std::size_t columns, layout order);

/// A matrix of zeros for the library's own use. `type` is an element type or a modulus.
template <class Type> handle allocate(Type type, extent size, bool along_rows = true) {
  return allocate(type, static_cast<std::size_t>(size.rows), static_cast<std::size_t>(size.columns),
                  along_rows ? layout::row_major : layout::column_major);
}

/// A matrix of zeros with the type, modulus, layout, home and storage policy of another. Throws
/// `shape_error` if that is fixed.
TILIA_API handle allocate_as(const handle& other, std::size_t rows, std::size_t columns);

/// A part of a matrix as an expression.
inline node load_of(const handle& owner, const view& part) {
  node made = load_of(part);
  made.modulus = owner.modulus;
  return made;
}

/// Whether its storage may be exchanged for another of the same size.
inline bool is_free(const handle& matrix) {
  return matrix.policy == storage_policy::free && !matrix.memory->exposed_on_device();
}

/// A matrix in the user's memory. Strides count elements.
struct user_matrix {
  const void* first;
  element_type type;
  std::size_t rows;
  std::size_t columns;
  std::ptrdiff_t row_stride;
  std::ptrdiff_t column_stride;
};

TILIA_API handle expose(const user_matrix& matrix);

/// Assigns to a whole matrix, which takes the size of the expression.
TILIA_API void assign(handle& destination, node& value);

/// Assigns to a part of `owner`, which must have the size of the expression.
TILIA_API void assign(const handle& owner, const view& destination, node& root);

/// The rows or columns of a part of a matrix, among which a scatter chooses.
struct scatter_target {
  const handle* owner;
  view entries;
  /// That of its arithmetic.
  element_type type;
  bool by_columns;
  bool adds;
};

/// Replaces the chosen rows or columns by those of a value, or adds those to them.
TILIA_API void scatter(const scatter_target& to, node& indices, node& value);

/// Exchanges the entries of two parts of one size. If either is refused, neither changes.
TILIA_API void swap_entries(const handle& owner, const view& part, const handle& other_owner,
                            const view& other_part);

/// Gives a matrix a new size, with zeros wherever no old entry is kept.
TILIA_API void resize(handle& matrix, std::size_t rows, std::size_t columns, old_values old);

/// One value: in `memory` if a device computes it, and else in `number`. It never changes.
struct scalar_value {
  std::shared_ptr<storage> memory;
  constant number;
  std::uint64_t modulus = 0;
};

/// A scalar of that type as an expression.
TILIA_API node node_of(const scalar_value& value, element_type type);

/// Starts to compute a 1×1 expression, for which the caller may be about to wait.
TILIA_API scalar_value compute_scalar(node& root, bool is_awaited = false);

/// Starts to reduce all the entries of an expression to one.
TILIA_API scalar_value reduce_all(const operation& op, arithmetic numbers, node& operand);

/// Computes a 1×1 expression, and waits for it.
TILIA_API constant evaluate(node& root);

/// Exposed entries: entry (i, j) is `first[i * steps.rows + j * steps.columns]`.
struct host_entries {
  const void* first;
  extent size;
  extent steps;
};

/// Whether tiny statements may be computed where they are written, unseen by the library.
TILIA_API bool may_run_inline();

/// The host's product, into dense rows. False unless the operands lie as it needs, as dense rows
/// do.
TILIA_API bool multiply_entries(element_type type, const host_entries& a, const host_entries& b,
                                void* out);

/// The host's reduction of so many neighbouring entries.
TILIA_API constant reduce_entries(const operation& op, element_type type, const void* first,
                                  index count);

TILIA_API residue read_residue(const handle& matrix, index position);
/// Throws `modulus_error` if the value has another modulus than the matrix.
TILIA_API void write_residue(const handle& matrix, index position, residue value);

} // namespace tilia::detail
