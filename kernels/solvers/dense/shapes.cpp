// The shapes that systems must have.
#include "ir/core.hpp"

#include <tilia/detail/factor.hpp>
#include <tilia/error.hpp>

#include <fmt/core.h>

namespace tilia::detail {

void check_system(const char* function, extent a, std::optional<index> rows) {
  check_square(function, a, rows ? "for other shapes there is least_squares()" : "");
  if (rows)
    check_rows(function, a, *rows);
}

void check_rows(const char* function, extent a, index rows) {
  if (a.rows != rows)
    throw shape_error(
        fmt::format("{}: the matrix is {}x{} and the right-hand side has {} entries to a system; "
                    "{} and {} must be equal",
                    function, a.rows, a.columns, rows, a.rows, rows));
}

void check_tall(extent a) {
  if (a.rows < a.columns)
    throw shape_error(
        fmt::format("qr: the matrix is {}x{}, and solving needs at least as many rows as columns; "
                    "least_squares() takes any shape",
                    a.rows, a.columns));
}

} // namespace tilia::detail
