#pragma once

#include <tilia/detail/dialect.hpp>
#include <tilia/detail/entry_cache.hpp>
#include <tilia/detail/handle.hpp>

#include <array>
#include <cstddef>
#include <type_traits>
#include <utility>

namespace tilia {

namespace detail {

/// The base of an expression whose entries are in no storage until `capture()` gathers them.
struct gathered_tag {};

/// An expression in its untemplated form, on the stack. A caller must say if it can take a batch.
template <class E, bool TakesBatch = false, bool = std::is_base_of_v<gathered_tag, E>>
class lowered {
public:
  explicit lowered(const E& source) {
    if constexpr (!TakesBatch)
      check_unbatched<E>();
    source.lower(nodes_.data());
  }
  lowered(const lowered&) = delete;
  lowered& operator=(const lowered&) = delete;
  ~lowered() = default;

  node& root() { return nodes_.front(); }

private:
  union { // which leaves them uninitialized: clearing them would take longer than a small statement
    std::array<node, E::node_count> nodes_;
  };
};

template <class E, bool TakesBatch> class lowered<E, TakesBatch, true> {
  using gathered = decltype(std::declval<const E&>().capture());

public:
  explicit lowered(const E& source) : entries_(source.capture()) {}
  node& root() { return form_.root(); }

private:
  gathered entries_;
  lowered<gathered> form_{entries_};
};

template <class E> using lowered_batch = lowered<E, true>;

template <class E> typename E::value_type element_of(const E& e, std::size_t i, std::size_t j) {
  lowered<E> form(e);
  check_sized(form.root());
  const extent position = checked_position(i, j, form.root().values.size);
  if constexpr (std::is_base_of_v<entry_cache, E>) {
    return value_of<typename E::value_type>(e.entry_of(form.root(), position));
  } else {
    take_slice(form.root(), {{1, 1}, position});
    return value_of<typename E::value_type>(evaluate(form.root()));
  }
}

} // namespace detail

/// The base of all that can stand in a formula. Rank is 2 for a matrix, 1 for a vector and 0 for a
/// scalar. E has a `value_type`, a `node_count`, and `lower`, which fills that many nodes.
template <class E, int Rank> class expression {
public:
  static constexpr int rank = Rank;
  using size_type = std::size_t;
  using difference_type = std::ptrdiff_t;

  /// The expression as its own type.
  const E& operator()() const { return static_cast<const E&>(*this); }
  E& operator()() { return static_cast<E&>(*this); }

  /// The number of rows.
  std::size_t size1() const { return static_cast<std::size_t>((*this)().shape().rows); }
  /// The number of columns.
  std::size_t size2() const { return static_cast<std::size_t>((*this)().shape().columns); }

  /// The number of entries of a vector.
  std::size_t size() const {
    static_assert(Rank == 1, "tilia: a matrix has size1() and size2()");
    return size1();
  }

  /// Computes one entry. A formula whose entries are read in a loop soon computes them all at once.
  auto operator()(std::size_t i) const {
    static_assert(Rank == 1, "tilia: only a vector takes one index");
    return detail::element_of((*this)(), i, 0);
  }
  auto operator[](std::size_t i) const { return (*this)(i); }
  auto operator()(std::size_t i, std::size_t j) const {
    static_assert(Rank == 2, "tilia: only a matrix takes two indices");
    return detail::element_of((*this)(), i, j);
  }

  /// The modulus of residues.
  tilia::modulus modulus() const {
    static_assert(detail::is_residue<typename E::value_type>,
                  "tilia: only residues have a modulus");
    return detail::known_modulus(detail::lowered_batch<E>((*this)()).root().modulus);
  }

  /// Other libraries' members, which only name Tilia's.
  std::size_t rows() const {
    static_assert(Rank < 0, "tilia: write size1() for the number of rows");
    return 0;
  }
  std::size_t cols() const {
    static_assert(Rank < 0, "tilia: write size2() for the number of columns");
    return 0;
  }
  const E& transpose() const {
    static_assert(Rank < 0, "tilia: write trans(A)");
    return (*this)();
  }

  /// What a larger expression keeps of this one. It shares ownership of every matrix in it.
  E capture() const { return (*this)(); }

  /// Both sizes. A vector is one column, and a batch has the size of a member.
  detail::extent shape() const { return detail::lowered_batch<E>((*this)()).root().values.size; }
};

/// The type of a parameter that takes any matrix, view or formula.
template <class E> using matrix_expression = expression<E, 2>;
/// The same for vectors.
template <class E> using vector_expression = expression<E, 1>;
/// The same for scalars.
template <class E> using scalar_expression = expression<E, 0>;

namespace detail {

/// Assigning one formula to another would assign the views inside it, and so write to their
/// matrices.
struct not_assignable {
  not_assignable() = default;
  not_assignable(const not_assignable&) = default;
  not_assignable& operator=(const not_assignable&) = delete; // a formula is no destination
  ~not_assignable() = default;
};

/// An expression whose entries are T. A scalar one converts to T. Neither can be assigned to.
template <class E, class T, int Rank>
class formula : public expression<E, Rank>, public entry_cache {
public:
  using value_type = T;
};

template <class E, class T> class formula<E, T, 0> : public expression<E, 0>, not_assignable {
public:
  using value_type = T;

  /// The value, once the device has it.
  T value() const { return value_of<T>(evaluate(lowered<E>((*this)()).root())); }
  operator T() const { return value(); }
};

template <class E> using captured_t = decltype(std::declval<E&>().capture());
template <class E> using value_t = typename std::decay_t<E>::value_type;

template <class E, int Rank>
std::integral_constant<int, Rank> rank_from(const expression<E, Rank>*);
std::integral_constant<int, -1> rank_from(const void*);

/// The rank of an expression, and -1 for anything else.
template <class E>
constexpr int rank_of = decltype(rank_from(std::declval<std::decay_t<E>*>()))::value;
template <class E> constexpr bool is_expression = rank_of<E> >= 0;
template <class E> using if_expression = std::enable_if_t<is_expression<E>, int>;

/// Refuses, when the program is compiled, an assignment that has no meaning.
template <class T, int Rank, class E> constexpr void check_assignment() {
  static_assert(Rank == E::rank, "tilia: assign a matrix to a matrix, and a vector to a vector");
  static_assert(is_complex<T> || !is_complex<value_t<E>>,
                "tilia: a complex value needs a complex destination; take real(), imag() or "
                "element_abs() of it");
  static_assert(!is_complex<T> || !is_residue<value_t<E>>, "tilia: a residue is not complex");
  static_assert(!is_batched<E> || !is_residue<T> || is_residue<value_t<E>> ||
                    std::is_integral_v<value_t<E>>,
                "tilia: only a batch of integers can be assigned to residues");
}

} // namespace detail

} // namespace tilia
