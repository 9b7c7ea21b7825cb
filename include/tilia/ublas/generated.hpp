// The zero, scalar, unit and identity operands. Unlike Tilia's own they can be resized and
// assigned.
#pragma once

#include <tilia/ublas/dialect.hpp>

#include <cstddef>

namespace TILIA_UBLAS {
namespace detail {

enum class generated_kind { zero, constant, indicator };

/// An indicator is 1 where the row less the column is `place`.
template <class T, int Rank, generated_kind Kind>
class generated : public tilia::expression<generated<T, Rank, Kind>, Rank> {
public:
  using value_type = promoted_t<T>;
  using dialect = ublas_dialect;
  static constexpr std::size_t node_count =
      Kind == generated_kind::indicator ? indicator<T, Rank>::node_count : 1;

  using tilia::expression<generated, Rank>::operator();
  value_type operator()(std::size_t i, std::size_t j) const {
    return at(checked_position(i, j, size_));
  }
  value_type operator()(std::size_t i) const { return (*this)(i, 0); }
  value_type operator[](std::size_t i) const { return (*this)(i, 0); }
  value_type at(extent place) const {
    return Kind != generated_kind::indicator || place.rows - place.columns == place_ ? value_
                                                                                     : value_type();
  }

  void resize(std::size_t rows, std::size_t columns, bool /*preserve*/) {
    size_ = checked_size(type_of<T>(), rows, columns);
  }
  template <class Second = bool> void resize(std::size_t size, Second second = true) {
    if constexpr (std::is_same_v<Second, bool>)
      resize(size, Rank == 1 ? 1 : size, second);
    else
      resize(size, static_cast<std::size_t>(second), true);
  }

  /// Where a unit vector is 1.
  std::size_t index() const { return static_cast<std::size_t>(place_); }

  extent shape() const { return size_; }
  void lower(node* slots) const {
    const std::size_t rows = this->size1();
    const std::size_t columns = this->size2();
    if constexpr (Kind == generated_kind::indicator)
      indicator_of<T>(positions<Rank>(rows, columns, -place_, {1, -1})).lower(slots);
    else
      constant_entries<T, Rank>(rows, columns, static_cast<T>(value_)).lower(slots);
  }

protected:
  generated(std::size_t rows, std::size_t columns, T value, detail::index place = 0)
      : size_(checked_size(type_of<T>(), rows, columns)), value_(value), place_(place) {}

private:
  extent size_;
  value_type value_;
  detail::index place_;
};

} // namespace detail

/// A matrix in which every entry is `value`.
template <class T = int, class Allocator = void>
struct scalar_matrix : detail::generated<T, 2, detail::generated_kind::constant> {
  scalar_matrix() : scalar_matrix(0, 0) {}
  scalar_matrix(std::size_t rows, std::size_t columns, const detail::entry_t<T>& value = T(1))
      : scalar_matrix::generated(rows, columns, value) {}
};

/// A matrix of zeros.
template <class T = int, class Allocator = void>
struct zero_matrix : detail::generated<T, 2, detail::generated_kind::zero> {
  zero_matrix(std::size_t rows, std::size_t columns) : zero_matrix::generated(rows, columns, T()) {}
  explicit zero_matrix(std::size_t size) : zero_matrix(size, size) {}
  zero_matrix() : zero_matrix(0) {}
};

/// Ones on the main diagonal, and zeros elsewhere.
template <class T = int, class Allocator = void>
struct identity_matrix : detail::generated<T, 2, detail::generated_kind::indicator> {
  identity_matrix(std::size_t rows, std::size_t columns)
      : identity_matrix::generated(rows, columns, T(1)) {}
  explicit identity_matrix(std::size_t size) : identity_matrix(size, size) {}
  identity_matrix() : identity_matrix(0) {}
};

/// A vector in which every entry is `value`.
template <class T = int, class Allocator = void>
struct scalar_vector : detail::generated<T, 1, detail::generated_kind::constant> {
  explicit scalar_vector(std::size_t size, const detail::entry_t<T>& value = T(1))
      : scalar_vector::generated(size, 1, value) {}
  scalar_vector() : scalar_vector(0) {}
};

/// A vector of zeros.
template <class T = int, class Allocator = void>
struct zero_vector : detail::generated<T, 1, detail::generated_kind::zero> {
  explicit zero_vector(std::size_t size) : zero_vector::generated(size, 1, T()) {}
  zero_vector() : zero_vector(0) {}
};

/// A one at `position`, and zeros elsewhere.
template <class T = int, class Allocator = void>
struct unit_vector : detail::generated<T, 1, detail::generated_kind::indicator> {
  explicit unit_vector(std::size_t size, std::size_t position = 0)
      : unit_vector::generated(
            size, 1, T(1),
            detail::checked_position(position, 0, {static_cast<detail::index>(size), 1}).rows) {}
  unit_vector() : unit_vector::generated(0, 1, T(1)) {}
};

} // namespace TILIA_UBLAS

namespace tilia::detail {

template <class T, int Rank, ublas::detail::generated_kind Kind>
struct tiny_form<ublas::detail::generated<T, Rank, Kind>, T> : formed_entries<T, Rank> {
  static extent size_of(const ublas::detail::generated<T, Rank, Kind>& e) {
    return if_tiny(e.shape());
  }
  explicit tiny_form(const ublas::detail::generated<T, Rank, Kind>& e)
      : formed_entries<T, Rank>(e.shape()) {
    ublas::detail::for_each_place(
        this->size, [&](extent place) { this->at(place.rows, place.columns) = e.at(place); });
  }
};

} // namespace tilia::detail
