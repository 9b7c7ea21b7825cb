// copy() and wrap() for the dense matrices and vectors of Boost.uBLAS.
#pragma once

#include <tilia/copy.hpp>
#include <tilia/wrap.hpp>

#include <boost/numeric/ublas/matrix.hpp>
#include <boost/numeric/ublas/vector.hpp>

#include <cstddef>
#include <type_traits>

namespace tilia {

namespace detail {

namespace boost_ublas = boost::numeric::ublas;

template <class Matrix> auto wrap_ublas(Matrix& m) {
  constexpr bool by_rows =
      std::is_same_v<typename Matrix::orientation_category, boost_ublas::row_major_tag>;
  const auto rows = static_cast<std::ptrdiff_t>(m.size1());
  const auto columns = static_cast<std::ptrdiff_t>(m.size2());
  return wrap(strided_matrix{m.data().size() == 0 ? nullptr : &m.data()[0], m.size1(), m.size2(),
                             by_rows ? columns : 1, by_rows ? 1 : rows});
}

template <class Vector> auto wrap_ublas_vector(Vector& v) {
  return wrap(strided_vector{v.size() == 0 ? nullptr : &v.data()[0], v.size()});
}

template <class T, class Array>
std::true_type derives_from_ublas_array(const boost_ublas::vector<T, Array>*);
template <class T, class Layout, class Array>
std::true_type derives_from_ublas_array(const boost_ublas::matrix<T, Layout, Array>*);
std::false_type derives_from_ublas_array(const void*);

/// Whether all of its entries are in one array, as in `matrix`, `vector` and the bounded ones.
template <class M>
constexpr bool is_ublas_array = decltype(derives_from_ublas_array(std::declval<M*>()))::value;

} // namespace detail

/// A uBLAS matrix as an operand or a destination, in place.
template <class T, class Layout, class Array>
auto wrap(detail::boost_ublas::matrix<T, Layout, Array>& m) {
  return detail::wrap_ublas(m);
}
template <class T, class Layout, class Array>
auto wrap(const detail::boost_ublas::matrix<T, Layout, Array>& m) {
  return detail::wrap_ublas(m);
}
template <class T, class Layout, class Array>
void wrap(const detail::boost_ublas::matrix<T, Layout, Array>&&) =
    delete; // it would not live long enough

/// Copies any uBLAS matrix, proxy or expression into a matrix or a view.
template <class E, class To, detail::if_expression<To> = 0>
void copy(const detail::boost_ublas::matrix_expression<E>& from, To&& to) {
  if constexpr (detail::is_ublas_array<E>) {
    to = wrap(from());
  } else {
    const detail::boost_ublas::matrix<std::decay_t<typename E::value_type>> entries(from);
    to = wrap(entries);
  }
}

/// Copies into a uBLAS matrix, which is resized, or into a proxy of the same size.
template <class E, class To, class Target = std::decay_t<To>, class = typename Target::closure_type>
void copy(const matrix_expression<E>& from, To&& to) {
  if constexpr (detail::is_ublas_array<Target>) {
    // Under NDEBUG, uBLAS does not check the room in a bounded matrix.
    detail::check_room(from().shape(), to.data().max_size());
    detail::copy_resizing(
        from(), to, [](Target& m) { return wrap(m); },
        [&] { return Target(from.size1(), from.size2()); });
  } else {
    detail::boost_ublas::matrix<std::decay_t<typename Target::value_type>> entries(to.size1(),
                                                                                   to.size2());
    wrap(entries) = from;
    to.assign(entries);
  }
}

/// The same three for vectors.
template <class T, class Array> auto wrap(detail::boost_ublas::vector<T, Array>& v) {
  return detail::wrap_ublas_vector(v);
}
template <class T, class Array> auto wrap(const detail::boost_ublas::vector<T, Array>& v) {
  return detail::wrap_ublas_vector(v);
}
template <class T, class Array> void wrap(const detail::boost_ublas::vector<T, Array>&&) = delete;

template <class E, class To, detail::if_expression<To> = 0>
void copy(const detail::boost_ublas::vector_expression<E>& from, To&& to) {
  if constexpr (detail::is_ublas_array<E>) {
    to = wrap(from());
  } else {
    const detail::boost_ublas::vector<std::decay_t<typename E::value_type>> entries(from);
    to = wrap(entries);
  }
}

template <class E, class To, class Target = std::decay_t<To>, class = typename Target::closure_type>
void copy(const vector_expression<E>& from, To&& to) {
  if constexpr (detail::is_ublas_array<Target>) {
    detail::check_room(from().shape(), to.data().max_size());
    detail::copy_resizing(
        from(), to, [](Target& v) { return wrap(v); }, [&] { return Target(from.size()); });
  } else {
    detail::boost_ublas::vector<std::decay_t<typename Target::value_type>> entries(to.size());
    wrap(entries) = from;
    to.assign(entries);
  }
}

} // namespace tilia
