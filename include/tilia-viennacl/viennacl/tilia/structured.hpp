// ViennaCL's square matrices that one vector describes.
#pragma once

#include <viennacl/tilia/fourier.hpp>

#include <ostream>
#include <string>
#include <vector>

namespace viennacl {

/// What the vector holds.
enum class structure { circulant, toeplitz, hankel, vandermonde };

/// A Toeplitz matrix keeps the first column of a circulant one of twice its order, and a Hankel
/// matrix keeps that for its rows in reverse.
template <class T, structure Kind, unsigned Alignment>
class structured_matrix : public special_matrix {
  static constexpr bool is_embedded = Kind == structure::toeplitz || Kind == structure::hankel;
  static constexpr bool has_powers = Kind == structure::vandermonde;

public:
  using value_type = T;

  structured_matrix() = default;
  structured_matrix(vcl_size_t rows, vcl_size_t columns) { resize(order_of(rows, columns)); }

  vcl_size_t size1() const { return elements_.size() / (is_embedded ? 2 : 1); }
  vcl_size_t size2() const { return size1(); }
  vcl_size_t internal_size() const { return elements_.size(); }
  vector<T>& elements() { return elements_; }
  const vector<T>& elements() const { return elements_; }
  backend::mem_handle handle() const { return elements_.handle(); }

  /// Keeps the leading square of a Toeplitz or Hankel matrix, and else the first elements.
  void resize(vcl_size_t order, bool preserve = true) {
    if constexpr (is_embedded) {
      structured_matrix resized;
      resized.elements_.resize(2 * order);
      const vcl_size_t kept = preserve ? std::min(order, size1()) : 0;
      for_each_distinct(
          kept, [&](vcl_size_t i, vcl_size_t j) { resized(i, j) = std::as_const(*this)(i, j); });
      elements_.fast_swap(resized.elements_);
    } else {
      elements_.resize(order, preserve);
    }
  }

  /// One entry. To write it writes all that are the same, and is not for powers.
  auto operator()(vcl_size_t i, vcl_size_t j) {
    if constexpr (has_powers)
      return std::as_const(*this)(i, j);
    else
      return elements_[place(i, j)];
  }
  T operator()(vcl_size_t i, vcl_size_t j) const {
    const T element = elements_[place(i, j)];
    return has_powers ? static_cast<T>(std::pow(element, j)) : element;
  }
  /// The point of a row of a Vandermonde matrix.
  entry_proxy<T> operator()(vcl_size_t i) { return elements_[i]; }

  structured_matrix& operator+=(const structured_matrix& other) {
    static_assert(!has_powers, "tilia: a sum of Vandermonde matrices is not one");
    elements_ += other.elements_;
    return *this;
  }

  /// For `copy`, with a dense matrix or with a `std::vector` of the distinct entries.
  template <class M> void copy_from(const M& from) {
    if constexpr (foreign::is_standard<M>) {
      if (is_embedded && from.size() % 2 == 0 && !from.empty())
        throw tilia::shape_error(
            "copy: a Toeplitz or Hankel matrix takes 2n - 1 entries, and there are " +
            std::to_string(from.size()));
      resize(is_embedded ? (from.size() + 1) / 2 : from.size(), false);
      for (vcl_size_t k = 0; k < from.size(); ++k)
        elements_[listed_place(k)] = from[k];
    } else {
      tilia::matrix<T> dense;
      viennacl::copy(from, dense);
      resize(order_of(dense.size1(), dense.size2()), false);
      if constexpr (is_embedded)
        for_each_distinct(size1(),
                          [&](vcl_size_t i, vcl_size_t j) { (*this)(i, j) = dense(i, j); });
      else if (size1() != 0)
        elements_ = column(dense, has_powers && size1() > 1 ? 1 : 0);
    }
  }
  template <class M> void copy_to(M& to) const {
    if constexpr (foreign::is_standard<M>) {
      to.resize(elements_.size() - (is_embedded && size1() != 0 ? 1 : 0));
      for (vcl_size_t k = 0; k < to.size(); ++k)
        to[k] = elements_[listed_place(k)];
    } else {
      viennacl::copy(dense(), to);
    }
  }

  /// For `prod` and the iterative solvers.
  template <class E> vector<T> times(const tilia::vector_expression<E>& x) const {
    if (x.size() != size2())
      throw tilia::shape_error("prod: the matrix has " + std::to_string(size2()) +
                               " columns, and the vector has " + std::to_string(x.size()) +
                               " entries");
    if constexpr (has_powers) {
      return polyval(elements_, x);
    } else {
      vector<T> y = x;
      y.resize(elements_.size());
      y = subrange(circular_convolve(y, elements_), 0, size1());
      if constexpr (Kind == structure::hankel)
        linalg::reverse(y);
      return y;
    }
  }
  void apply(const vector_base<T>& x, vector_base<T>& y) const { y = times(x); }

  /// Prints every entry.
  friend std::ostream& operator<<(std::ostream& out, const structured_matrix& a) {
    return out << a.dense();
  }

private:
  static vcl_size_t order_of(vcl_size_t rows, vcl_size_t columns) {
    if (rows != columns)
      throw tilia::shape_error("a structured matrix is square, and cannot be " +
                               std::to_string(rows) + 'x' + std::to_string(columns));
    return rows;
  }

  vcl_size_t place(vcl_size_t i, vcl_size_t j) const {
    const auto order = static_cast<vcl_ptrdiff_t>(size1());
    tilia::detail::checked_position(i, j, {order, order});
    const vcl_size_t line = Kind == structure::hankel ? size1() - 1 - i : i;
    return has_powers ? i : (line + elements_.size() - j) % elements_.size();
  }

  /// The place of entry k of a `std::vector`, which begins at one corner and ends at the other.
  vcl_size_t listed_place(vcl_size_t k) const {
    return is_embedded ? (3 * size1() - 1 - k) % elements_.size() : k;
  }

  /// Visits one position of each distinct entry in a leading square.
  template <class Visit> static void for_each_distinct(vcl_size_t order, Visit visit) {
    for (vcl_size_t k = 0; k < order; ++k) {
      visit(0, k);
      visit(k, Kind == structure::hankel ? order - 1 : 0);
    }
  }

  tilia::matrix<T> dense() const {
    tilia::matrix<T> all(size1(), size2());
    for (vcl_size_t i = 0; i < size1(); ++i)
      for (vcl_size_t j = 0; j < size2(); ++j)
        all(i, j) = (*this)(i, j);
    return all;
  }

  vector<T> elements_;
};
template <class T, unsigned Alignment = 1>
using circulant_matrix = structured_matrix<T, structure::circulant, Alignment>;
template <class T, unsigned Alignment = 1>
using toeplitz_matrix = structured_matrix<T, structure::toeplitz, Alignment>;
template <class T, unsigned Alignment = 1>
using hankel_matrix = structured_matrix<T, structure::hankel, Alignment>;
template <class T, unsigned Alignment = 1>
using vandermonde_matrix = structured_matrix<T, structure::vandermonde, Alignment>;

} // namespace viennacl
