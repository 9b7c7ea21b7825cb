// Checks and errors of the templates, whose messages are compiled once.
#pragma once

#include <tilia/detail/view.hpp>
#include <tilia/residue.hpp>

#include <cstddef>
#include <cstdint>

namespace tilia::detail {

/// Throws `shape_error` if a matrix has more entries than its target can ever hold.
void check_room(extent size, std::size_t most_entries);

/// Throws `shape_error` if two entries of a view that `function` is to write are one element.
void check_writable(const char* function, const view& destination);

/// Throws `error` if it is negative.
std::uint64_t checked_exponent(whole_number exponent);

[[noreturn]] void throw_reversed(std::size_t start, std::size_t stop);
[[noreturn]] void throw_outside(std::size_t row, std::size_t column, extent size);
void check_same_length(std::size_t target, std::size_t source);
[[noreturn]] void throw_not_stored(std::size_t row, std::size_t column);
[[noreturn]] void throw_empty(const char* function, extent size);
[[noreturn]] void throw_ragged(std::size_t row, std::size_t length, std::size_t first_length);

inline extent checked_position(std::size_t row, std::size_t column, extent size) {
  if (row >= static_cast<std::size_t>(size.rows) ||
      column >= static_cast<std::size_t>(size.columns))
    throw_outside(row, column, size);
  return {static_cast<index>(row), static_cast<index>(column)};
}

} // namespace tilia::detail
