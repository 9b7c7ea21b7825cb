// What is computed from sparse matrices. A product with something dense is a formula. All the rest
// is computed at once.
#pragma once

#include <tilia/arithmetic.hpp>
#include <tilia/files.hpp>
#include <tilia/functions.hpp>
#include <tilia/generated.hpp>
#include <tilia/reductions.hpp>
#include <tilia/sparse_matrix.hpp>
#include <tilia/views.hpp>

#include <algorithm>
#include <ostream>
#include <string>
#include <utility>

namespace tilia {
namespace detail {

template <class T, class E, bool IsTurned>
class sparse_times_dense : public formula<sparse_times_dense<T, E, IsTurned>, T, E::rank> {
public:
  using dialect = dialect_t<E>;
  static constexpr std::size_t node_count = 2 + E::node_count;

  sparse_times_dense(sparse_pointer sparse, E dense)
      : sparse_(std::move(sparse)), dense_(std::move(dense)) {}

  void lower(node* slots) const {
    dense_.lower(slots + 2);
    new (slots)
        node(sparse_times(*sparse_, type_of<T>(), *new (slots + 1) node, slots[2], IsTurned));
  }

private:
  sparse_pointer sparse_;
  E dense_;
};

template <bool IsTurned, class T, class E> auto times_dense(const sparse_matrix<T>& a, const E& x) {
  static_assert(E::rank != 0, "tilia: to scale by a scalar, write s * A");
  static_assert(!is_residue<value_t<E>>, "tilia: sparse products are not for residues");
  check_unbatched<E>();
  return sparse_times_dense<promoted_t<T, value_t<E>>, captured_t<const E>, IsTurned>(a.data(),
                                                                                      x.capture());
}

/// The indices that a slice, or else a vector of them, names along a side of that length.
template <class Indices>
std::vector<index> indices_along(const Indices& given, std::size_t length) {
  if constexpr (std::is_convertible_v<Indices, slice>)
    return sliced_indices(given, static_cast<index>(length));
  else
    return as_indices(given);
}

/// The pattern of `a`, with the values of a formula.
template <class T, class E> auto on_pattern(const sparse_matrix<T>& a, const E& values) {
  return sparse_matrix<value_t<E>>(with_values<value_t<E>>(*a.data(), values));
}

template <class To, class T> sparse_pointer data_as(const sparse_matrix<T>& a) {
  return std::is_same_v<To, T> ? a.data() : sparse_converted(*a.data(), type_of<To>());
}

/// A plain number, or a scalar.
template <class Number, class = void> inline constexpr bool is_factor = rank_of<Number> == 0;
template <class Number>
inline constexpr bool
    is_factor<Number, std::enable_if_t<!is_expression<Number>, std::void_t<number_t<Number>>>> =
        true;
template <class Number> using if_factor = std::enable_if_t<is_factor<Number>, int>;

struct market_form {
  bool needs_ending = true;
  std::size_t first_index = 1;
};

TILIA_API sparse_pointer load_sparse(const std::string& path, element_type type,
                                     const load_options& options, market_form form = {});
TILIA_API void save_sparse(const std::string& path, const sparse_data& a, market_form form = {});

} // namespace detail

/// The transpose. It is kept with the matrix, so only the first call takes time.
template <class T> sparse_matrix<T> trans(const sparse_matrix<T>& a) {
  return sparse_matrix<T>(sparse_transposed(*a.data()));
}

/// The complex conjugate, which is kept likewise.
template <class T> sparse_matrix<T> conj(const sparse_matrix<T>& a) {
  return sparse_matrix<T>(sparse_conjugated(*a.data()));
}

/// The conjugate transpose.
template <class T> sparse_matrix<T> herm(const sparse_matrix<T>& a) { return conj(trans(a)); }

/// A sparse matrix times a dense vector or matrix. Only the stored entries take part.
template <int = 0, class T, class E, int Rank> // so that `prod<Result>` is never this one
auto prod(const sparse_matrix<T>& a, const expression<E, Rank>& x) {
  return detail::times_dense<false>(a, x());
}

/// A dense row vector or matrix times a sparse matrix.
template <class E, int Rank, class T>
auto prod(const expression<E, Rank>& x, const sparse_matrix<T>& a) {
  return trans(detail::times_dense<true>(trans(a), trans(x())));
}

/// A sparse matrix times something dense, computed at once into a container.
template <class Result, class T, class E, int Rank, detail::if_expression<Result> = 0>
Result prod(const sparse_matrix<T>& a, const expression<E, Rank>& x) {
  return detail::times_dense<false>(a, x());
}

/// The product of two sparse matrices.
template <class L, class R> auto prod(const sparse_matrix<L>& a, const sparse_matrix<R>& b) {
  using T = detail::promoted_t<L, R>;
  return sparse_matrix<T>(sparse_product(*detail::data_as<T>(a), *detail::data_as<T>(b)));
}

/// Sums and differences store every position that either operand does.
template <class L, class R> auto operator+(const sparse_matrix<L>& a, const sparse_matrix<R>& b) {
  using T = detail::promoted_t<L, R>;
  return sparse_matrix<T>(sparse_sum(*detail::data_as<T>(a), *detail::data_as<T>(b)));
}
template <class T> auto operator-(const sparse_matrix<T>& a) {
  return detail::on_pattern(a, -a.values());
}
template <class L, class R> auto operator-(const sparse_matrix<L>& a, const sparse_matrix<R>& b) {
  return a + -sparse_matrix<detail::promoted_t<L, R>>(b);
}

/// The stored entries times a number or a scalar, or divided by one.
template <class Number, class T, detail::if_factor<Number> = 0>
auto operator*(const Number& factor, const sparse_matrix<T>& a) {
  return detail::on_pattern(a, factor * a.values());
}
template <class T, class Number, detail::if_factor<Number> = 0>
auto operator*(const sparse_matrix<T>& a, const Number& factor) {
  return factor * a;
}
template <class T, class Number, detail::if_factor<Number> = 0>
auto operator/(const sparse_matrix<T>& a, const Number& divisor) {
  return detail::on_pattern(a, a.values() / divisor);
}

template <class T, class U>
sparse_matrix<T>& operator+=(sparse_matrix<T>& a, const sparse_matrix<U>& b) {
  return a = a + b;
}
template <class T, class U>
sparse_matrix<T>& operator-=(sparse_matrix<T>& a, const sparse_matrix<U>& b) {
  return a = a - b;
}
template <class T, class Number>
sparse_matrix<T>& operator*=(sparse_matrix<T>& a, const Number& factor) {
  return a = a * factor;
}
template <class T, class Number>
sparse_matrix<T>& operator/=(sparse_matrix<T>& a, const Number& divisor) {
  return a = a / divisor;
}

/// The magnitudes of the stored entries.
template <class T> auto element_abs(const sparse_matrix<T>& a) {
  return detail::on_pattern(a, element_abs(a.values()));
}

/// The main diagonal, or that so far above it, as a dense vector.
template <class T> vector<T> diag(const sparse_matrix<T>& a, std::ptrdiff_t above = 0) {
  const detail::window part = detail::diagonal{above}(a.data()->pattern->size);
  std::vector<T> entries(static_cast<std::size_t>(part.size.rows));
  for (std::size_t k = 0; k < entries.size(); ++k)
    entries[k] = a(static_cast<std::size_t>(part.first.rows) + k,
                   static_cast<std::size_t>(part.first.columns) + k);
  return entries;
}

/// The sums of the rows, of the columns, and of all the entries.
template <class T> auto row_sum(const sparse_matrix<T>& a) {
  return prod(a, scalar_vector<detail::real_t<detail::summed_t<T>>>(a.size2(), 1));
}
template <class T> auto column_sum(const sparse_matrix<T>& a) { return row_sum(trans(a)); }
template <class T> auto sum(const sparse_matrix<T>& a) { return sum(a.values()); }

/// The norms, as for a dense matrix.
template <class T> auto norm_inf(const sparse_matrix<T>& a) {
  return detail::largest_of(row_sum(detail::on_pattern(a, detail::magnitudes_of(a.values()))));
}
template <class T> auto norm_1(const sparse_matrix<T>& a) { return norm_inf(trans(a)); }
template <class T> auto norm_frobenius(const sparse_matrix<T>& a) { return norm_2(a.values()); }

/// A copy of the given rows and columns, each a `range`, a `slice` or a vector of indices.
template <class T, class Rows, class Columns>
sparse_matrix<T> project(const sparse_matrix<T>& a, const Rows& rows, const Columns& columns) {
  return sparse_matrix<T>(sparse_part(*a.data(), detail::indices_along(rows, a.size1()),
                                      detail::indices_along(columns, a.size2())));
}
template <class T>
sparse_matrix<T> subrange(const sparse_matrix<T>& a, std::size_t start1, std::size_t stop1,
                          std::size_t start2, std::size_t stop2) {
  return project(a, range(start1, stop1), range(start2, stop2));
}

/// An order for the rows and columns of a square matrix that brings its entries near the diagonal:
/// `project(A, order, order)`.
template <class T> vector<std::int64_t> reverse_cuthill_mckee(const sparse_matrix<T>& a) {
  return detail::reverse_cuthill_mckee(*a.data());
}

/// Reads a Matrix Market file. The matrix is unchanged if that fails.
template <class T>
void load(const std::string& path, sparse_matrix<T>& to, const load_options& options = {}) {
  to = sparse_matrix<T>(detail::load_sparse(path, detail::type_of<T>(), options));
}

/// Writes a Matrix Market file. An older file of that name is kept if that fails.
template <class T> void save(const std::string& path, const sparse_matrix<T>& a) {
  detail::save_sparse(path, *a.data());
}

/// The same two for a file of any name, which may count its rows and columns from 0.
template <class T>
void load_matrix_market(const std::string& path, sparse_matrix<T>& to,
                        std::size_t first_index = 1) {
  to = sparse_matrix<T>(detail::load_sparse(path, detail::type_of<T>(), {}, {false, first_index}));
}
template <class T>
void save_matrix_market(const std::string& path, const sparse_matrix<T>& a,
                        std::size_t first_index = 1) {
  detail::save_sparse(path, *a.data(), {false, first_index});
}

/// Prints the size and the stored entries: `[2,3]{(0,1):5,(1,2):7}`.
template <class T> std::ostream& operator<<(std::ostream& out, const sparse_matrix<T>& a) {
  out << '[' << a.size1() << ',' << a.size2() << "]{";
  const char* separator = "(";
  for (const triplet<T>& entry : a)
    out << std::exchange(separator, ",(") << entry.row << ',' << entry.column
        << "):" << entry.value;
  return out << '}';
}

namespace detail {

template <class E> inline constexpr bool is_sparse = false;
template <class T> inline constexpr bool is_sparse<sparse_matrix<T>> = true;

/// Two matrices or vectors, of which so many are sparse.
template <class L, class R, int Least, int Most>
using if_sparse =
    std::enable_if_t<(is_sparse<L> || rank_of<L> > 0) && (is_sparse<R> || rank_of<R> > 0) &&
                         is_sparse<L> + is_sparse<R> >= Least &&
                         is_sparse<L> + is_sparse<R> <= Most,
                     int>;

template <class E> void refuse_mixed_sum() {
  static_assert(!std::is_same_v<E, E>, "tilia: a sum is all sparse or all dense; write "
                                       "sparse_diagonal(x), sparse_matrix<T>(D) or matrix<T>(A)");
}

} // namespace detail

/// Other libraries' spellings, which only name Tilia's.
template <class L, class R, detail::if_sparse<L, R, 1, 2> = 0>
L operator*(const L& left, const R& /*right*/) {
  static_assert(!std::is_same_v<L, L>, "tilia: * scales by a scalar; write prod(A, B)");
  return left;
}
template <class L, class R, detail::if_sparse<L, R, 1, 1> = 0>
L operator+(const L& left, const R& /*right*/) {
  detail::refuse_mixed_sum<L>();
  return left;
}
template <class L, class R, detail::if_sparse<L, R, 1, 1> = 0>
L operator-(const L& left, const R& right) {
  return left + right;
}

} // namespace tilia
