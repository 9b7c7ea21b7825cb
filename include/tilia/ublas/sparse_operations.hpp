// The operations in which a sparse operand stays sparse. In any other it is a dense copy.
#pragma once

#include <tilia/ublas/sparse.hpp>

#include <functional>
#include <type_traits>
#include <utility>

namespace TILIA_UBLAS {
namespace detail {

/// The type of a parameter that takes any sparse matrix or vector.
template <class Entries, int Rank, sparse_role Role>
using sparse_expression = tilia::expression<sparse_object<Entries, Rank, Role>, Rank>;

template <class T, int Rank>
using sparse_t = std::conditional_t<Rank == 2, compressed_matrix<T>, compressed_vector<T>>;

template <class T> compressed_matrix<T> from_native(const tilia::sparse_matrix<T>& a) {
  compressed_matrix<T> result(a.size1(), a.size2(), a.nonzeros());
  for (const tilia::triplet<T>& entry : a)
    result.push_back(entry.row, entry.column, entry.value);
  return result;
}

template <class E> vector<value_t<E>> stored_values(const E& e) {
  const auto all = stored_in<value_t<E>>(e);
  vector<value_t<E>> values(all.size());
  for (std::size_t k = 0; k < all.size(); ++k)
    values(k) = all[k].second;
  return values;
}

template <class L, class R> auto sparse_inner_prod(const L& sparse, const R& other) {
  using T = summed_t<promoted_t<value_t<L>, value_t<R>>>;
  check_same_size("inner_prod", sparse.shape(), other.shape());
  T total{};
  sparse.visit_stored([&](extent place, const auto& value) {
    total += converted<T>(value) * converted<T>(value_t<R>(element(other, place)));
  });
  return total;
}

/// The type of a sum that stays sparse.
template <class Entries, class Other>
using sum_t =
    std::enable_if_t<is_sparse_operand<Other>, promoted_t<value_t<Entries>, value_t<Other>>>;
template <class Other, class Entries>
using turned_sum_t = std::enable_if_t<!is_sparse_object<Other>, sum_t<Entries, Other>>;

template <class Entries, class Number>
using scaled_t =
    promoted_t<value_t<Entries>, number_beside_t<number_t<Number>, value_t<Entries>, 1>>;

template <class T, class L, class R>
auto sparse_sum(const L& left, const R& right, bool subtracts) {
  sparse_t<T, L::rank> total = left;
  subtracts ? total -= right : total += right;
  return total;
}

/// The product of two sparse operands, of which one may be an identity.
template <class L, class R> auto sparse_product(const L& left, const R& right) {
  const auto native = [](const auto& e) {
    if constexpr (is_sparse_object<std::decay_t<decltype(e)>>)
      return e.native();
    else
      return native_of_entries<value_t<decltype(e)>>(e);
  };
  return from_native(tilia::prod(native(left), native(right)));
}

template <class Dense, class Sparse>
using if_scattered =
    std::enable_if_t<is_stored<std::decay_t<Dense>> && is_sparse_object<Sparse>,
                     std::enable_if_t<core::dialect_t<Dense>::has_references, int>>;

template <class Dense, class Sparse, class Operator>
void scatter(Dense& target, const Sparse& entries, Operator apply) {
  check_same_size("+=", target.shape(), entries.shape());
  check_assignment<value_t<Dense>, Dense::rank, Sparse>();
  using T = promoted_t<value_t<Dense>, value_t<Sparse>>;
  entries.visit_stored([&](extent place, const auto& value) {
    auto& entry = element(target, place);
    entry = converted<value_t<Dense>>(apply(converted<T>(entry), converted<T>(value)));
  });
}

} // namespace detail

/// These touch only the entries that are stored.
template <class Dense, class Sparse, detail::if_scattered<Dense, Sparse> = 0>
Dense&& operator+=(Dense&& target, const Sparse& entries) {
  detail::scatter(target, entries, std::plus());
  return std::forward<Dense>(target);
}
template <class Dense, class Sparse, detail::if_scattered<Dense, Sparse> = 0>
Dense&& operator-=(Dense&& target, const Sparse& entries) {
  detail::scatter(target, entries, std::minus());
  return std::forward<Dense>(target);
}

// Each of these is more special than Tilia's function of the same name, and so is preferred to it.

template <class S, int Rank, detail::sparse_role Role, class R, class T = detail::sum_t<S, R>>
auto operator+(const detail::sparse_expression<S, Rank, Role>& a,
               const tilia::expression<R, Rank>& b) {
  return detail::sparse_sum<T>(a(), b(), false);
}
template <class S, int Rank, detail::sparse_role Role, class R, class T = detail::sum_t<S, R>>
auto operator-(const detail::sparse_expression<S, Rank, Role>& a,
               const tilia::expression<R, Rank>& b) {
  return detail::sparse_sum<T>(a(), b(), true);
}
template <class L, class S, int Rank, detail::sparse_role Role,
          class T = detail::turned_sum_t<L, S>>
auto operator+(const tilia::expression<L, Rank>& a,
               const detail::sparse_expression<S, Rank, Role>& b) {
  return detail::sparse_sum<T>(a(), b(), false);
}
template <class L, class S, int Rank, detail::sparse_role Role,
          class T = detail::turned_sum_t<L, S>>
auto operator-(const tilia::expression<L, Rank>& a,
               const detail::sparse_expression<S, Rank, Role>& b) {
  return detail::sparse_sum<T>(a(), b(), true);
}

template <class S, int Rank, detail::sparse_role Role, class Number,
          class T = detail::scaled_t<S, Number>>
auto operator*(const detail::sparse_expression<S, Rank, Role>& a, const Number& factor) {
  detail::sparse_t<T, Rank> scaled = a;
  scaled *= factor;
  return scaled;
}
template <class Number, class S, int Rank, detail::sparse_role Role,
          class = detail::scaled_t<S, Number>>
auto operator*(const Number& factor, const detail::sparse_expression<S, Rank, Role>& a) {
  return a * factor;
}
template <class S, int Rank, detail::sparse_role Role, class Number,
          class T = detail::scaled_t<S, Number>>
auto operator/(const detail::sparse_expression<S, Rank, Role>& a, const Number& divisor) {
  detail::sparse_t<T, Rank> scaled = a;
  scaled /= divisor;
  return scaled;
}
template <class S, int Rank, detail::sparse_role Role>
auto operator-(const detail::sparse_expression<S, Rank, Role>& a) {
  return a * -1;
}

template <class S, detail::sparse_role Role>
auto conj(const detail::sparse_expression<S, 2, Role>& a) {
  return detail::from_native(conj(a().native()));
}
template <class S, detail::sparse_role Role>
auto herm(const detail::sparse_expression<S, 2, Role>& a) {
  return detail::from_native(herm(a().native()));
}

template <class S, detail::sparse_role Role, class R>
auto prod(const detail::sparse_expression<S, 2, Role>& a, const vector_expression<R>& x) {
  return tilia::prod(a().native(), x);
}
template <class L, class S, detail::sparse_role Role>
auto prod(const vector_expression<L>& x, const detail::sparse_expression<S, 2, Role>& a) {
  return tilia::prod(x, a().native());
}
template <class S, detail::sparse_role Role, class R>
auto prod(const detail::sparse_expression<S, 2, Role>& a, const matrix_expression<R>& b) {
  if constexpr (detail::is_sparse_operand<R>)
    return detail::sparse_product(a(), b());
  else
    return tilia::prod(a().native(), b);
}
template <class L, class S, detail::sparse_role Role>
auto prod(const matrix_expression<L>& a, const detail::sparse_expression<S, 2, Role>& b) {
  if constexpr (detail::is_sparse_operand<L>)
    return detail::sparse_product(a(), b());
  else
    return tilia::prod(a, b().native());
}
template <class S, detail::sparse_role Role, class Z, detail::sparse_role Other>
auto prod(const detail::sparse_expression<S, 2, Role>& a,
          const detail::sparse_expression<Z, 2, Other>& b) {
  return detail::sparse_product(a(), b());
}
template <class S, detail::sparse_role Role, class Z, detail::sparse_role Other>
auto outer_prod(const detail::sparse_expression<S, 1, Role>& x,
                const detail::sparse_expression<Z, 1, Other>& y) {
  return detail::from_native(tilia::prod(trans(x().native()), y().native()));
}

template <class S, detail::sparse_role Role, class R>
auto inner_prod(const detail::sparse_expression<S, 1, Role>& x, const vector_expression<R>& y) {
  return detail::sparse_inner_prod(x(), y());
}
template <class L, class S, detail::sparse_role Role,
          std::enable_if_t<!detail::is_sparse_object<L>, int> = 0>
auto inner_prod(const vector_expression<L>& x, const detail::sparse_expression<S, 1, Role>& y) {
  return detail::sparse_inner_prod(y(), x());
}

template <class S, detail::sparse_role Role>
auto sum(const detail::sparse_expression<S, 1, Role>& x) {
  return sum(detail::stored_values(x()));
}
template <class S, detail::sparse_role Role>
auto norm_1(const detail::sparse_expression<S, 1, Role>& x) {
  return norm_1(detail::stored_values(x()));
}
template <class S, detail::sparse_role Role>
auto norm_2(const detail::sparse_expression<S, 1, Role>& x) {
  return norm_2(detail::stored_values(x()));
}
template <class S, detail::sparse_role Role>
auto norm_inf(const detail::sparse_expression<S, 1, Role>& x) {
  return norm_inf(detail::stored_values(x()));
}
template <class S, detail::sparse_role Role>
auto norm_1(const detail::sparse_expression<S, 2, Role>& a) {
  return tilia::norm_1(a().native()).value();
}
template <class S, detail::sparse_role Role>
auto norm_inf(const detail::sparse_expression<S, 2, Role>& a) {
  return tilia::norm_inf(a().native()).value();
}
template <class S, detail::sparse_role Role>
auto norm_frobenius(const detail::sparse_expression<S, 2, Role>& a) {
  return tilia::norm_frobenius(a().native()).value();
}

template <class S, detail::sparse_role Role, class B, int Rank, bool Upper, bool Unit>
auto solve(const detail::sparse_expression<S, 2, Role>& a, const tilia::expression<B, Rank>& b,
           tilia::triangle_tag<Upper, Unit> part) {
  return tilia::solve(a().native(), b, part);
}
template <class S, detail::sparse_role Role, class B, bool Upper, bool Unit,
          detail::if_expression<B> = 0>
void inplace_solve(const detail::sparse_expression<S, 2, Role>& a, B&& b,
                   tilia::triangle_tag<Upper, Unit> part) {
  b = tilia::solve(a().native(), b, part);
}
template <class B, class S, detail::sparse_role Role, bool Upper, bool Unit>
void inplace_solve(vector_expression<B>& b, const detail::sparse_expression<S, 2, Role>& a,
                   tilia::triangle_tag<Upper, Unit> /*part*/) {
  b() = tilia::solve(trans(a().native()), b, tilia::triangle_tag<!Upper, Unit>());
}

} // namespace TILIA_UBLAS

namespace tilia {

/// Copies a sparse matrix of the layer into one of Tilia's own, for its solvers, and back.
template <class S, ublas::detail::sparse_role Role, class T>
void copy(const ublas::detail::sparse_expression<S, 2, Role>& from, sparse_matrix<T>& to) {
  to = from().native();
}
template <class T, class S, ublas::detail::sparse_role Role>
void copy(const sparse_matrix<T>& from, ublas::detail::sparse_expression<S, 2, Role>& to) {
  to() = ublas::detail::from_native(from);
}

} // namespace tilia
