// Checks and errors of the templates, whose messages are compiled once.
#pragma once

#include <tilia/detail/export.hpp>
#include <tilia/detail/view.hpp>
#include <tilia/residue.hpp>

#include <cstddef>
#include <cstdint>
#include <string_view>

namespace tilia::detail {

/// Throws `shape_error` unless two operands have one size.
TILIA_API void check_same_size(std::string_view function, extent left, extent right);

/// Throws `shape_error` if a matrix has more entries than its target can ever hold.
TILIA_API void check_room(extent size, std::size_t most_entries);

/// Throws `shape_error` if two entries of a view that `function` is to write are one element.
TILIA_API void check_writable(const char* function, const view& destination);

/// The least and the greatest draw. A long double holds every 64-bit integer.
struct uniform_range {
  long double low;
  long double highest;
};

/// Throws `error` if the bounds are reversed, or the type cannot hold them.
TILIA_API uniform_range checked_range(element_type type, long double low, long double high);

/// Throws `modulus_error` for the 0 of an empty matrix that was made without one.
TILIA_API modulus known_modulus(std::uint64_t p);

/// Throws `error` if it is negative.
TILIA_API std::uint64_t checked_exponent(whole_number exponent);

[[noreturn]] TILIA_API void throw_reversed(std::size_t start, std::size_t stop);
[[noreturn]] TILIA_API void throw_outside(std::size_t row, std::size_t column, extent size);
TILIA_API void check_same_length(std::size_t target, std::size_t source);
[[noreturn]] TILIA_API void throw_not_stored(std::size_t row, std::size_t column);
[[noreturn]] TILIA_API void throw_unstackable(const char* function, extent first, extent other);
[[noreturn]] TILIA_API void throw_unsized();
[[noreturn]] TILIA_API void throw_too_few(const char* function, std::size_t count,
                                          std::size_t too_few);
[[noreturn]] TILIA_API void throw_empty(const char* function, extent size);
[[noreturn]] TILIA_API void throw_ragged(std::size_t row, std::size_t length,
                                         std::size_t first_length);

inline extent checked_position(std::size_t row, std::size_t column, extent size) {
  if (row >= static_cast<std::size_t>(size.rows) ||
      column >= static_cast<std::size_t>(size.columns))
    throw_outside(row, column, size);
  return {static_cast<index>(row), static_cast<index>(column)};
}

} // namespace tilia::detail
