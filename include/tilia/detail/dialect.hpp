// A dialect is the few things in which uBLAS's and ViennaCL's containers differ from Tilia's own.
// A formula has the dialect of its operands, and so a dialect also marks the formulas of batches.
#pragma once

#include <tilia/residue.hpp>

#include <type_traits>

namespace tilia {

struct row_major;
template <class T, class Layout> class matrix;
template <class T> class vector;
template <class T> class scalar;

namespace detail {

struct native_dialect {
  /// Whether elements are real references, which needs exposed storage.
  static constexpr bool has_references = false;
  /// What holds a value that a function returns.
  template <class T, int Rank>
  using container = std::conditional_t<Rank == 2, matrix<T, row_major>, vector<T>>;
  template <class T> using reduction = scalar<T>;
  /// Further members of its containers and views.
  template <class E, class Element> struct members {};
};

struct batch_dialect : native_dialect {};

template <class E, class = void> struct dialect_of {
  using type = native_dialect;
};
template <class E> struct dialect_of<E, std::void_t<typename E::dialect>> {
  using type = typename E::dialect;
};

/// Whether an expression stands for many matrices.
template <class E>
constexpr bool is_batched =
    std::is_same_v<typename dialect_of<std::decay_t<E>>::type, batch_dialect>;

/// The dialect of A, unless that is the native one or B is a batch.
template <class A, class B = A, class First = typename dialect_of<std::decay_t<A>>::type>
using dialect_t = std::conditional_t<std::is_same_v<First, native_dialect> || is_batched<B>,
                                     typename dialect_of<std::decay_t<B>>::type, First>;

/// Refuses, when the program is compiled, a batch where one matrix is needed.
template <class... Operands> constexpr void check_unbatched() {
  static_assert(!(is_batched<Operands> || ...),
                "tilia: this is not for a batch; assigning one to a matrix gives its stack");
}

/// For the names that uBLAS programs define for themselves, such as `inverse` and `max`. Argument
/// lookup must not bring in Tilia's in their place.
template <class E> using unless_ublas = std::enable_if_t<!dialect_t<E>::has_references, int>;

/// The same for an operation that uBLAS has for some operands, but not where it `Lacks` it.
template <bool Lacks, class... E>
using unless_ublas_lacks = std::enable_if_t<!(Lacks && ... && dialect_t<E>::has_references), int>;

/// Enables a solver of one system in floating point, outside uBLAS programs. It is for the solvers
/// that have twins for residues and for batches.
template <class A, class B = A>
using if_approximate =
    std::enable_if_t<!is_residue<typename A::value_type> && !is_batched<A> && !is_batched<B>,
                     unless_ublas<A>>;

/// Enables the twin for batches.
template <class A, class B = A>
using if_batched =
    std::enable_if_t<!is_residue<typename A::value_type> && (is_batched<A> || is_batched<B>), int>;

} // namespace detail

} // namespace tilia
