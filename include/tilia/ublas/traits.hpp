// uBLAS's traits, and the functors by which programs and odeint add their own functions of entries.
#pragma once

#include <tilia/ublas/containers.hpp>

#include <cmath>
#include <complex>
#include <functional>
#include <optional>

namespace TILIA_UBLAS {

/// The type of a sum of the two.
template <class A, class B> struct promote_traits {
  using promote_type = detail::promoted_t<A, B>;
};

/// The parts and the sizes of one number.
template <class T> struct scalar_traits {
  using value_type = T;
  using reference = T&;
  using const_reference = const T&;
  using real_type = detail::real_t<T>;
  using precision_type = detail::promoted_t<double, T>;

  static real_type real(const T& x) { return static_cast<real_type>(std::real(x)); }
  static real_type imag(const T& x) { return static_cast<real_type>(std::imag(x)); }
  static T conj(const T& x) {
    if constexpr (detail::is_complex<T>)
      return std::conj(x);
    else
      return x;
  }
  static real_type type_abs(const T& x) { return static_cast<real_type>(detail::magnitude(x)); }
  static T type_sqrt(const T& x) { return static_cast<T>(std::sqrt(x)); }
  static real_type norm_1(const T& x) { return type_abs(x); }
  static real_type norm_2(const T& x) { return type_abs(x); }
  static real_type norm_inf(const T& x) { return type_abs(x); }
};
template <class T> struct type_traits : scalar_traits<T> {};

/// The bases of a functor, which adds a static `apply`.
template <class T> struct scalar_unary_functor {
  using value_type = T;
  using argument_type = const T&;
  using result_type = T;
};
template <class T> struct scalar_real_unary_functor : scalar_unary_functor<T> {
  using result_type = detail::real_t<T>;
};
template <class A, class B> struct scalar_binary_functor {
  using argument1_type = const A&;
  using argument2_type = const B&;
  using result_type = typename promote_traits<A, B>::promote_type;
};

namespace detail {

template <class A, class B, template <class> class Operator>
struct binary_functor : scalar_binary_functor<A, B> {
  using T = typename scalar_binary_functor<A, B>::result_type;
  static T apply(const A& a, const B& b) {
    return Operator<T>()(static_cast<T>(a), static_cast<T>(b));
  }
};

/// A user's functor of the entries of some operands. It is C++, so the host applies it, at once.
template <class F, int Rank> struct applied_functor : dense_t<typename F::result_type, Rank> {
  using base = dense_t<typename F::result_type, Rank>;

  template <class... Operands>
  explicit applied_functor(const Operands&... operands) : base(values(evaluated(operands)...)) {}

private:
  template <class X> static decltype(auto) evaluated(const X& x) {
    if constexpr (is_expression<X> && !is_stored<X>)
      return dense_t<value_t<X>, Rank>(x);
    else
      return x;
  }

  template <class X> static decltype(auto) entry(const X& x, [[maybe_unused]] extent place) {
    if constexpr (is_expression<X>)
      return element(x, place);
    else
      return x;
  }

  template <class... Operands> static base values(const Operands&... operands) {
    std::optional<extent> size;
    const auto agree = [&](const auto& x) {
      if constexpr (is_expression<decltype(x)>) {
        check_same_size("a functor", size.value_or(x.shape()), x.shape());
        size = x.shape();
      }
    };
    (agree(operands), ...);
    auto result = of_size<base>(*size);
    for_each_place(
        *size, [&](extent place) { element(result, place) = F::apply(entry(operands, place)...); });
    return result;
  }
};

template <class F, int Rank> struct functor_traits {
  using expression_type = applied_functor<F, Rank>;
  using result_type = expression_type;
};

} // namespace detail

template <class A, class B> struct scalar_plus : detail::binary_functor<A, B, std::plus> {};
template <class A, class B> struct scalar_minus : detail::binary_functor<A, B, std::minus> {};
template <class A, class B>
struct scalar_multiplies : detail::binary_functor<A, B, std::multiplies> {};
template <class A, class B> struct scalar_divides : detail::binary_functor<A, B, std::divides> {};

/// The `expression_type` of each is made from the operands.
template <class E, class F> using vector_unary_traits = detail::functor_traits<F, 1>;
template <class E, class F> using matrix_unary1_traits = detail::functor_traits<F, 2>;
template <class L, class R, class F> using vector_binary_traits = detail::functor_traits<F, 1>;
template <class L, class R, class F> using matrix_binary_traits = detail::functor_traits<F, 2>;
template <class L, class R, class F>
using vector_binary_scalar1_traits = detail::functor_traits<F, 1>;
template <class L, class R, class F>
using vector_binary_scalar2_traits = detail::functor_traits<F, 1>;
template <class L, class R, class F>
using matrix_binary_scalar1_traits = detail::functor_traits<F, 2>;
template <class L, class R, class F>
using matrix_binary_scalar2_traits = detail::functor_traits<F, 2>;

} // namespace TILIA_UBLAS
