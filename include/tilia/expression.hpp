#pragma once

#include <tilia/lowering/handle.hpp>

#include <array>
#include <cstddef>
#include <type_traits>
#include <utility>

namespace tilia {

namespace detail {

/// An expression in its untemplated form, on the stack.
template <class E> class lowered {
public:
  explicit lowered(const E& source) { source.lower(nodes_.data()); }
  lowered(const lowered&) = delete;
  lowered& operator=(const lowered&) = delete;
  ~lowered() = default;

  node& root() { return nodes_.front(); }

private:
  std::array<node, E::node_count> nodes_;
};

template <class E> typename E::value_type element_of(const E& e, std::size_t i, std::size_t j) {
  lowered<E> form(e);
  select(form.root(), {{1, 1}, checked_position(i, j, form.root().values.size)});
  typename E::value_type result{};
  evaluate(form.root(), &result);
  return result;
}

} // namespace detail

/// The base of all that can stand in a formula. Rank is 2 for a matrix, 1 for a vector and 0 for a
/// scalar. E has a `value_type`, a `node_count`, and `lower`, which fills that many nodes.
template <class E, int Rank> class expression {
public:
  static constexpr int rank = Rank;

  /// The expression as its own type.
  const E& operator()() const { return static_cast<const E&>(*this); }
  E& operator()() { return static_cast<E&>(*this); }

  /// The number of rows.
  std::size_t size1() const { return static_cast<std::size_t>((*this)().shape().rows); }
  /// The number of columns.
  std::size_t size2() const { return static_cast<std::size_t>((*this)().shape().columns); }

  /// Computes one entry, and no others.
  auto operator()(std::size_t i, std::size_t j) const {
    static_assert(Rank == 2, "tilia: only a matrix takes two indices");
    return detail::element_of((*this)(), i, j);
  }

  /// What a larger expression keeps of this one. It shares ownership of every matrix in it.
  E capture() const { return (*this)(); }

  /// Both sizes. A vector is one column.
  detail::extent shape() const { return detail::lowered<E>((*this)()).root().values.size; }
};

/// The type of a parameter that takes any matrix, view or formula.
template <class E> using matrix_expression = expression<E, 2>;

namespace detail {

template <class E, int Rank> std::true_type derives_from_expression(const expression<E, Rank>*);
std::false_type derives_from_expression(const void*);

template <class E>
constexpr bool is_expression =
    decltype(derives_from_expression(std::declval<std::decay_t<E>*>()))::value;

template <class E> using if_expression = std::enable_if_t<is_expression<E>, int>;
template <class E> using captured_t = decltype(std::declval<E&>().capture());
template <class E> using value_t = typename std::decay_t<E>::value_type;
template <class E> constexpr int rank_of = std::decay_t<E>::rank;

/// Refuses, when the program is compiled, an assignment that has no meaning.
template <class T, int Rank, class E> constexpr void check_assignment() {
  static_assert(Rank == E::rank, "tilia: assign a matrix to a matrix, and a vector to a vector");
  static_assert(is_complex<T> || !is_complex<value_t<E>>,
                "tilia: a complex value needs a complex destination; take real(), imag() or "
                "element_abs() of it");
}

} // namespace detail

} // namespace tilia
