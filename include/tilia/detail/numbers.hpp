// Single numbers on the host, converted and combined as a kernel would.
#pragma once

#include <tilia/detail/element_type.hpp>
#include <tilia/detail/operations.hpp>

#include <cmath>
#include <limits>
#include <type_traits>

namespace tilia::detail {

/// As C++ converts, except that a real number beyond an integer's range saturates, and NaN is 0.
template <class To, class From> To converted(From value) {
  using limits = std::numeric_limits<To>;
  if constexpr (is_short_float<From> && !std::is_same_v<To, From>) {
    return converted<To>(static_cast<float>(value));
  } else if constexpr (is_complex<From> && !is_complex<To>) {
    return converted<To>(value.real());
  } else if constexpr (is_complex<To> && !is_complex<From>) {
    return To(static_cast<real_t<To>>(value));
  } else if constexpr (std::is_integral_v<To> && std::is_floating_point_v<From>) {
    if (value >= static_cast<From>(limits::max()))
      return limits::max();
    if (value <= static_cast<From>(limits::min()))
      return limits::min();
    return std::isnan(value) ? To() : static_cast<To>(value);
  } else {
    return static_cast<To>(value);
  }
}

/// An integer parameter, to which a real argument converts in that way.
template <class Integer> struct saturated {
  template <class From, std::enable_if_t<std::is_convertible_v<const From&, Integer>, int> = 0>
  saturated(const From& given) : value(converted<Integer>(+given)) {}
  operator Integer() const { return value; }

  Integer value;
};

/// The type of a parameter that gives an entry T its value.
template <class T> using entry_t = std::conditional_t<std::is_integral_v<T>, saturated<T>, T>;

/// Integers as unsigned, so that their arithmetic wraps.
template <class T> auto wrapping(T x) {
  if constexpr (std::is_integral_v<T>)
    return static_cast<std::make_unsigned_t<T>>(x);
  else
    return x;
}

/// A kernel cannot throw, so the integer divisions that would trap are given values.
template <class T> auto quotient(T a, T b) {
  if constexpr (std::is_integral_v<T>) {
    if (b == 0 || (std::is_signed_v<T> && b == T(-1)))
      return wrapping(a) * wrapping(b);
  }
  return wrapping(a / b);
}

template <class T> bool is_negative(T x) { return !(x > 0) && x != 0; }

template <class T> auto magnitude(T x) {
  if constexpr (std::is_integral_v<T>)
    return is_negative(x) ? -wrapping(x) : wrapping(x);
  else
    return std::abs(x);
}

/// The host forms of the operators that a tiny statement may compute inline.
template <const operation& Op> struct host_form;
template <> struct host_form<op::add> {
  template <class T> auto operator()(T a, T b) const { return wrapping(a) + wrapping(b); }
};
template <> struct host_form<op::subtract> {
  template <class T> auto operator()(T a, T b) const { return wrapping(a) - wrapping(b); }
};
template <> struct host_form<op::multiply> {
  template <class T> auto operator()(T a, T b) const { return wrapping(a) * wrapping(b); }
};
template <> struct host_form<op::divide> {
  template <class T> auto operator()(T a, T b) const { return quotient(a, b); }
};
template <> struct host_form<op::negate> {
  template <class T> auto operator()(T a) const { return -wrapping(a); }
};
template <> struct host_form<op::abs> {
  template <class T> auto operator()(T a) const { return magnitude(a); }
};

/// The host's sum and norm of a few entries.
TILIA_API float sum_of_few(const float* first, std::size_t count);
TILIA_API double sum_of_few(const double* first, std::size_t count);
TILIA_API float norm_of_few(const float* first, std::size_t count);
TILIA_API double norm_of_few(const double* first, std::size_t count);

} // namespace tilia::detail
