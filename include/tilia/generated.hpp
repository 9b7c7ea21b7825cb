// Operands that take no storage: their entries are computed where they are used.
#pragma once

#include <tilia/detail/formulas.hpp>

#include <cstddef>
#include <cstdint>

namespace tilia {

namespace detail {

template <class T, int Rank>
class constant_entries : public formula<constant_entries<T, Rank>, promoted_t<T>, Rank> {
public:
  static constexpr std::size_t node_count = 1;

  constant_entries(std::size_t rows, std::size_t columns, const T& value)
      : size_(checked_size(type_of<T>(), rows, columns)), value_(value) {}

  void lower(node* slots) const {
    *slots = constant_node(type_of<promoted_t<T>>(), size_, constant_of(value_));
  }

private:
  extent size_;
  promoted_t<T> value_;
};

/// Entry (i, j) is `first + i·step.rows + j·step.columns`.
template <int Rank> class positions : public formula<positions<Rank>, index, Rank> {
public:
  static constexpr std::size_t node_count = 1;

  positions(std::size_t rows, std::size_t columns, index first, extent step)
      : node_(position_node(checked_size(element_type::int8, rows, columns), first, step)) {}

  void lower(node* slots) const { *slots = node_; }

private:
  node node_;
};

/// One where the position is 0, and zero elsewhere.
template <class T, int Rank>
using indicator =
    unary<op::convert, unary<op::is_zero, positions<Rank>, index, bool>, promoted_t<T>>;

template <class T, int Rank> indicator<T, Rank> indicator_of(const positions<Rank>& where) {
  return apply_in<op::convert, promoted_t<T>>(apply_in<op::is_zero, index, bool>(where));
}

} // namespace detail

/// A matrix in which every entry is `value`.
template <class T> struct scalar_matrix : detail::constant_entries<T, 2> {
  scalar_matrix(std::size_t rows, std::size_t columns, const detail::entry_t<T>& value = T(1))
      : detail::constant_entries<T, 2>(rows, columns, value) {}
};

template <class T> scalar_matrix(std::size_t, std::size_t, T) -> scalar_matrix<T>;

/// A matrix of zeros.
template <class T> struct zero_matrix : scalar_matrix<T> {
  zero_matrix(std::size_t rows, std::size_t columns) : scalar_matrix<T>(rows, columns, T()) {}
  explicit zero_matrix(std::size_t size) : zero_matrix(size, size) {}
};

/// Ones on the main diagonal, and zeros elsewhere.
template <class T> struct identity_matrix : detail::indicator<T, 2> {
  identity_matrix(std::size_t rows, std::size_t columns)
      : detail::indicator<T, 2>(
            detail::indicator_of<T>(detail::positions<2>(rows, columns, 0, {-1, 1}))) {}
  explicit identity_matrix(std::size_t size) : identity_matrix(size, size) {}
};

/// A vector in which every entry is `value`.
template <class T> struct scalar_vector : detail::constant_entries<T, 1> {
  explicit scalar_vector(std::size_t size, const detail::entry_t<T>& value = T(1))
      : detail::constant_entries<T, 1>(size, 1, value) {}
};

template <class T> scalar_vector(std::size_t, T) -> scalar_vector<T>;

/// A vector of zeros.
template <class T> struct zero_vector : scalar_vector<T> {
  explicit zero_vector(std::size_t size) : scalar_vector<T>(size, T()) {}
};

/// A one at `position`, and zeros elsewhere.
template <class T> struct unit_vector : detail::indicator<T, 1> {
  explicit unit_vector(std::size_t size, std::size_t position = 0)
      : detail::indicator<T, 1>(detail::indicator_of<T>(detail::positions<1>(
            size, 1,
            -detail::checked_position(position, 0, {static_cast<detail::index>(size), 1}).rows,
            {1, 0}))) {}
};

} // namespace tilia
