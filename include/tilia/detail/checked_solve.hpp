// Solvers that refuse what they would get wrong. They are compiled for float, double and their
// complex types.
#pragma once

#include <tilia/detail/export.hpp>
#include <tilia/matrix.hpp>
#include <tilia/scalar.hpp>

namespace tilia::detail {

enum class factorization { lu, qr };

/// The solution of A·X = B, or by QR that of least squares, followed by further columns that mean
/// nothing. The shapes have been checked. Throws `singular_error`.
template <class T>
TILIA_API matrix<T> solve_checked(const char* function, factorization method, node& a,
                                  const node& b);

/// Throws `error` unless a square matrix is Hermitian to rounding, or has zeros above its diagonal.
template <class T> TILIA_API void check_hermitian(node& a);

/// After that check, gives `lower` the lower triangle. Returns the 1-norm of the Hermitian matrix.
template <class T>
TILIA_API scalar<real_t<T>> take_lower_triangle(node& a, matrix<T, column_major>& lower);

} // namespace tilia::detail
