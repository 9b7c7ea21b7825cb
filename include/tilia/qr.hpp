// Householder QR, and least squares.
#pragma once

#include <tilia/lu.hpp>
#include <tilia/triangular.hpp>

#include <algorithm>
#include <cstddef>

namespace tilia {

/// Overwrites `a` with R and, below the diagonal, the reflectors of Q. Column j holds the vector v
/// of I − 2·v·vᴴ/(vᴴ·v), whose entry j is 1 and is not stored. Nothing else is needed to apply Q.
template <class A, detail::if_expression<A> = 0> void inplace_qr(A&& a) {
  static_assert(detail::rank_of<A> == 2, "tilia: only a matrix has factors");
  detail::factor_qr(detail::target_of(a()));
}

/// Overwrites b with Q·b, given what `inplace_qr` left.
template <class A, class B, detail::if_expression<B> = 0>
void apply_q(const matrix_expression<A>& factors, B&& b) {
  detail::check_assignment<detail::value_t<B>, 2, A>();
  detail::apply_reflectors(detail::lowered(factors()).root(), detail::target_of(b()), false);
}

/// Overwrites b with Qᴴ·b.
template <class A, class B, detail::if_expression<B> = 0>
void apply_q_adjoint(const matrix_expression<A>& factors, B&& b) {
  detail::check_assignment<detail::value_t<B>, 2, A>();
  detail::apply_reflectors(detail::lowered(factors()).root(), detail::target_of(b()), true);
}

/// The factors of A = Q·R, for an m×n matrix.
template <class T> class qr_factors {
public:
  /// Factors a copy of a matrix of any shape.
  template <class E> explicit qr_factors(const matrix_expression<E>& a) : packed_(a) {
    detail::check_unbatched<E>();
    inplace_qr(packed_);
  }

  /// The X that minimises ‖A·X − B‖, for m ≥ n. Throws `singular_error` if R has a zero pivot.
  template <class B, int Rank> auto solve(const expression<B, Rank>& b) const {
    detail::check_unbatched<B>();
    detail::check_tall(packed_.shape());
    detail::solution_for<T, B> x = b;
    apply_q_adjoint(packed_, x);
    resize_rows(x, steps());
    inplace_solve(square(), x, upper_tag());
    return x;
  }

  /// The shortest X for which Aᴴ·X = B, for m ≥ n.
  template <class B, int Rank> auto solve_adjoint(const expression<B, Rank>& b) const {
    detail::check_tall(packed_.shape());
    auto x = tilia::solve(herm(square()), b, lower_tag());
    resize_rows(x, packed_.size1());
    apply_q(packed_, x);
    return x;
  }

  /// The first min(m, n) columns of Q.
  matrix<T> q() const { return q(steps()); }
  /// The first `columns` columns of Q, up to all m.
  matrix<T> q(std::size_t columns) const {
    matrix<T> result =
        subrange(identity_matrix<T>(packed_.size1()), 0, packed_.size1(), 0, columns);
    apply_q(packed_, result);
    return result;
  }

  /// R, which is min(m, n)×n, as a formula.
  auto r() const {
    return triangular(subrange(packed_, 0, steps(), 0, packed_.size2()), upper_tag());
  }

  /// For `apply_q` and `apply_q_adjoint`.
  const matrix<T, column_major>& packed() const& { return packed_; }
  matrix<T, column_major> packed() && { return std::move(packed_); }

private:
  std::size_t steps() const { return std::min(packed_.size1(), packed_.size2()); }
  auto square() const { return subrange(packed_, 0, steps(), 0, steps()); }

  template <class X> static void resize_rows(X& x, std::size_t rows) {
    if constexpr (X::rank == 2)
      x.resize(rows, x.size2());
    else
      x.resize(rows);
  }

  matrix<T, column_major> packed_;
};

/// Factors a matrix of any shape and rank. Integers are taken as double.
template <class E, detail::unless_ublas<E> = 0> auto qr(const matrix_expression<E>& a) {
  return qr_factors<detail::factor_t<E>>(a);
}

/// The X that minimises ‖A·X − B‖, and the shortest of them if there are many. Throws
/// `singular_error` if A has full rank, but is so near a lower one that X would have no correct
/// digit.
template <class A, class B, int Rank, detail::unless_ublas<A> = 0>
auto least_squares(const matrix_expression<A>& a, const expression<B, Rank>& b) {
  detail::check_rows("least_squares", a().shape(), b().shape().rows);
  return detail::checked_solution("least_squares", detail::factorization::qr, a(), b());
}

} // namespace tilia
