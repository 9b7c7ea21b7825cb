// Exact elimination modulo a prime. With any other modulus these throw `modulus_error`.
#pragma once

#include <tilia/detail/export.hpp>
#include <tilia/detail/factor.hpp>
#include <tilia/matrix.hpp>
#include <tilia/vector.hpp>
#include <tilia/views.hpp>

#include <cstddef>
#include <type_traits>
#include <vector>

namespace tilia {

/// A reduced row echelon form.
struct echelon_form {
  /// It has the size of the matrix, and ends in rows of zeros.
  matrix<residue> entries;
  /// The column of the leading one of each row that has one.
  std::vector<std::size_t> pivot_columns;

  /// The number of those rows.
  std::size_t rank() const { return pivot_columns.size(); }
};

namespace detail {

template <class E> using if_residue = std::enable_if_t<is_residue<value_t<E>>, int>;

TILIA_API std::size_t rank_modulo(node& a);
TILIA_API residue determinant_modulo(node& a);
TILIA_API echelon_form echelon_modulo(node& a);
TILIA_API matrix<residue> null_space_modulo(node& a);
TILIA_API matrix<residue> solve_modulo(const char* function, node& a, node& b);

template <class E> constexpr void check_residues() {
  static_assert(is_residue<value_t<E>>, "tilia: this is exact, and takes a matrix of residues");
}

} // namespace detail

/// The number of independent rows.
template <class E, detail::if_residue<E> = 0> std::size_t rank(const matrix_expression<E>& a) {
  return detail::rank_modulo(detail::lowered(a()).root());
}

/// The determinant.
template <class E, detail::if_residue<E> = 0> residue determinant(const matrix_expression<E>& a) {
  return detail::determinant_modulo(detail::lowered(a()).root());
}

/// The reduced row echelon form of a matrix of any shape.
template <class E, detail::unless_ublas<E> = 0> echelon_form rref(const matrix_expression<E>& a) {
  detail::check_residues<E>();
  return detail::echelon_modulo(detail::lowered(a()).root());
}

/// A matrix whose columns are a basis of the solutions of A·x = 0: one for each column of A that
/// has no pivot, with a one in that place and zeros in the other such places.
template <class E, detail::if_residue<E> = 0>
matrix<residue> null_space(const matrix_expression<E>& a) {
  return detail::null_space_modulo(detail::lowered(a()).root());
}

/// The solution of A·X = B for a square A. Throws `singular_error` if A is singular.
template <class A, class B, int Rank, detail::if_residue<A> = 0>
auto solve(const matrix_expression<A>& a, const expression<B, Rank>& b) {
  detail::check_assignment<residue, Rank, B>();
  matrix<residue> x =
      detail::solve_modulo("solve", detail::lowered(a()).root(), detail::lowered(b()).root());
  if constexpr (Rank == 1)
    return vector<residue>(column(x, 0));
  else
    return x;
}

/// The inverse. Throws `singular_error` if there is none.
template <class E, detail::if_residue<E> = 0>
matrix<residue> inverse(const matrix_expression<E>& a) {
  const identity_matrix<int> identity(a.size1());
  return detail::solve_modulo("inverse", detail::lowered(a()).root(),
                              detail::lowered(identity).root());
}

} // namespace tilia
