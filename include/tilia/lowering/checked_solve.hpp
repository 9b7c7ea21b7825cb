// Solutions that are refused if they would have no correct digit. These are compiled for float,
// double and their complex types.
#pragma once

#include <tilia/matrix.hpp>

namespace tilia::detail {

enum class factorization { lu, qr };

/// The solution of A·X = B, or by QR that of least squares, followed by further columns that mean
/// nothing. The shapes have been checked. Throws `singular_error`.
template <class T>
matrix<T> solve_checked(const char* function, factorization method, node& a, const node& b);

} // namespace tilia::detail
