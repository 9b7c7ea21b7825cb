// Every element-wise operator, with its host form and its OpenCL forms in one row.
#pragma once

#include "ir/types.hpp"

#include <tilia/detail/node.hpp>
#include <tilia/detail/numbers.hpp>

#include <array>
#include <cmath>
#include <complex>
#include <string_view>
#include <tuple>
#include <type_traits>

namespace tilia::detail {

/// What the library needs of an operator, apart from its host form. In the OpenCL forms {a} and {b}
/// are the operands, {N} is `type_facts::number`, and {p} is a modulus of {bits} bits. An empty
/// form means that there is none.
struct operator_text {
  operation op;
  std::string_view name;
  /// Roughly the time that it takes, in additions.
  index cost;
  std::string_view integer;
  std::string_view real;
  std::string_view complex;
  /// Whether the real form is a built-in that a CPU should call on vectors.
  bool on_vectors = false;
  std::string_view modular = {};

  constexpr std::string_view form(number_kind kind) const {
    if (kind == number_kind::integer)
      return integer;
    return kind == number_kind::real ? real : complex;
  }
};

template <class Host> struct operator_row {
  operator_text text;
  Host host;
};
template <class Host> operator_row(operator_text, Host) -> operator_row<Host>;

/// The textbook product, for inner loops. std::complex follows it by a slow search for infinities.
template <class T> auto times(T a, T b) {
  if constexpr (is_complex<T>)
    return T(a.real() * b.real() - a.imag() * b.imag(), a.real() * b.imag() + a.imag() * b.real());
  else
    return wrapping(a) * wrapping(b);
}

template <class T> bool is_nan(T x) { return x != x; } // NOLINT(misc-redundant-expression)

template <class T> bool is_negative(T x) { return !(x > 0) && x != 0; }

template <class T> auto magnitude(T x) {
  if constexpr (std::is_integral_v<T>)
    return is_negative(x) ? -wrapping(x) : wrapping(x);
  else
    return std::abs(x);
}

template <class T> real_t<T> real_part_of(T x) {
  if constexpr (is_complex<T>)
    return x.real();
  else
    return x;
}

template <class T> T conjugate(T x) {
  if constexpr (is_complex<T>)
    return std::conj(x);
  else
    return x;
}

/// integers.cl has the twin for integers, whose negative powers are rounded towards zero.
template <class T> auto raised(T base, T exponent) {
  if constexpr (std::is_integral_v<T>) {
    decltype(wrapping(base)) power = !is_negative(exponent) || magnitude(base) == 1 ? 1 : 0;
    auto square = wrapping(base);
    for (auto bits = wrapping(exponent); bits != 0; bits >>= 1, square *= square)
      power *= (bits & 1) != 0 ? square : 1;
    return power;
  } else {
    return exponent == T() ? T(1) : std::pow(base, exponent);
  }
}

constexpr std::uint64_t scrambled(std::uint64_t x) {
  x = (x ^ x >> 30) * 0xbf58476d1ce4e5b9;
  x = (x ^ x >> 27) * 0x94d049bb133111eb;
  return x ^ x >> 31;
}

/// Output number `counter` of SplitMix64. integers.cl has its twin.
constexpr std::uint64_t random_bits(std::uint64_t counter, std::uint64_t seed) {
  return scrambled(scrambled(seed) + (counter + 1) * 0x9e3779b97f4a7c15);
}

/// Random bits as a number below `count`, or any number if that is 0. Bits from the last, partial
/// run of remainders would favour the small ones, so they are drawn again.
constexpr std::uint64_t random_below(std::uint64_t bits, std::uint64_t count) {
  if (count == 0)
    return bits;
  for (std::uint64_t seed = bits, counter = 0; bits - bits % count > -count; ++counter)
    bits = random_bits(counter, seed);
  return bits % count;
}

// A function of the same name in <cmath> and OpenCL C. complex.cl has the complex ones.
#define TILIA_BUILT_IN(name, complex_form, on_vectors)                                             \
  operator_row {                                                                                   \
    {operation::name, "element_" #name, 16, "", #name "({a})", complex_form, on_vectors},          \
        [](auto a) { return std::name(a); }                                                        \
  }
#define TILIA_REAL_ONLY(name) TILIA_BUILT_IN(name, "", true)
#define TILIA_COMPLEX_TOO(name) TILIA_BUILT_IN(name, #name "_{N}({a})", true)
// In PoCL's vector forms of these and of pow, one lane that is huge or zero spoils the others.
#define TILIA_CIRCULAR(name) TILIA_BUILT_IN(name, #name "_{N}({a})", false)

// clang-format off
inline constexpr std::tuple operator_table{
  operator_row{{operation::add, "+", 1, "({N}){a} + ({N}){b}", "{a} + {b}", "{a} + {b}", false,
                "plus_{bits}({a}, {b}, {p})"},
               [](auto a, auto b) { return wrapping(a) + wrapping(b); }},
  operator_row{{operation::subtract, "-", 1, "({N}){a} - ({N}){b}", "{a} - {b}", "{a} - {b}", false,
                "minus_{bits}({a}, {b}, {p})"},
               [](auto a, auto b) { return wrapping(a) - wrapping(b); }},
  operator_row{{operation::multiply, "product of entries", 1, "({N}){a} * ({N}){b}", "{a} * {b}",
                "product_{N}({a}, {b})", false, "times_{bits}({a}, {b}, {p})"},
               [](auto a, auto b) { return wrapping(a) * wrapping(b); }},
  operator_row{{operation::divide, "element_div", 4,
                "{b} == 0 || ({b} < 0 && {b} == -1) ? ({N}){a} * ({N}){b} : ({N})({a} / {b})",
                "{a} / {b}", "quotient_{N}({a}, {b})"},
               [](auto a, auto b) { return quotient(a, b); }},
  // Part by part, since a zero imaginary part would turn an infinite one into NaN.
  operator_row{{operation::scale, "product of entries", 1, "", "", "({a}).x * {b}"},
               [](auto a, auto b) { return a.real() * b; }},
  operator_row{{operation::unscale, "element_div", 4, "", "", "{a} / ({b}).x"},
               [](auto a, auto b) { return a / b.real(); }},
  operator_row{{operation::negate, "-", 1, "-({N}){a}", "-{a}", "-{a}", false,
                "minus_{bits}(0, {a}, {p})"},
               [](auto a) { return -wrapping(a); }},
  operator_row{{operation::convert, "element_cast", 1, "{a}", "{a}", "{a}", false, "{a}"},
               [](auto a) { return a; }},
  operator_row{{operation::min, "element_min", 1, "min(SEALED({a}), SEALED({b}))",
                "{b} < {a} || {b} != {b} ? {b} : {a}", ""},
               [](auto a, auto b) { return b < a || is_nan(b) ? b : a; }},
  operator_row{{operation::max, "element_max", 1, "max(SEALED({a}), SEALED({b}))",
                "{b} > {a} || {b} != {b} ? {b} : {a}", ""},
               [](auto a, auto b) { return b > a || is_nan(b) ? b : a; }},
  operator_row{{operation::abs, "element_abs", 1, "abs({a})", "fabs({a})", "abs_{N}({a})"},
               [](auto a) { return magnitude(a); }},
  operator_row{{operation::conj, "conj", 1, "{a}", "{a}", "conj_{N}({a})", false, "{a}"},
               [](auto a) { return conjugate(a); }},
  operator_row{{operation::real, "real", 1, "{a}", "{a}", "({a}).x"},
               [](auto a) { return real_part_of(a); }},
  operator_row{{operation::imag, "imag", 1, "0", "0", "({a}).y"},
               [](auto a) { return static_cast<real_t<decltype(a)>>(std::imag(a)); }},
  TILIA_COMPLEX_TOO(sqrt), TILIA_COMPLEX_TOO(exp), TILIA_COMPLEX_TOO(log), TILIA_COMPLEX_TOO(log10),
  operator_row{{operation::pow, "element_pow", 16, "whole_power({a}, {b}, {b} < 0)", "pow({a}, {b})",
                "pow_{N}({a}, {b})"},
               [](auto a, auto b) { return raised(a, b); }},
  TILIA_CIRCULAR(sin), TILIA_CIRCULAR(cos), TILIA_CIRCULAR(tan),
  TILIA_COMPLEX_TOO(sinh), TILIA_COMPLEX_TOO(cosh), TILIA_COMPLEX_TOO(tanh),
  TILIA_REAL_ONLY(asin), TILIA_REAL_ONLY(acos), TILIA_REAL_ONLY(atan),
  operator_row{{operation::floor, "element_floor", 16, "{a}", "floor({a})", "", true},
               [](auto a) { return std::is_integral_v<decltype(a)> ? a : decltype(a)(std::floor(a)); }},
  operator_row{{operation::ceil, "element_ceil", 16, "{a}", "ceil({a})", "", true},
               [](auto a) { return std::is_integral_v<decltype(a)> ? a : decltype(a)(std::ceil(a)); }},
  // The rest serve triangles, the operands that take no storage, and norms that are taken in parts.
  operator_row{{operation::is_zero, "is_zero", 1, "{a} == 0", "", ""},
               [](auto a) { return decltype(a)(a == 0); }},
  operator_row{{operation::triangle, "triangle", 1, "{a}", "{a}", "{a}", false, "{a}"},
               [](auto a) { return a; }},
  operator_row{{operation::shift_right, "shift_right", 1, "{a} >> {b}", "", ""},
               [](auto a, auto b) { return a >> b; }},
  operator_row{{operation::random_below, "random_below", 8, "random_below({a}, {b})", "", ""},
               [](auto a, auto b) { return decltype(a)(random_below(wrapping(a), wrapping(b))); }},
  operator_row{{operation::random_bits, "random_bits", 4, "random_bits({a}, {b})", "", ""},
               [](auto a, auto b) { return decltype(a)(random_bits(wrapping(a), wrapping(b))); }},
  operator_row{{operation::hypot, "hypot", 16, "", "isnan({a}) || isnan({b}) ? NAN : hypot({a}, {b})", ""},
               [](auto a, auto b) { return is_nan(a) || is_nan(b) ? a + b : std::hypot(a, b); }},
};
// clang-format on

#undef TILIA_CIRCULAR
#undef TILIA_COMPLEX_TOO
#undef TILIA_REAL_ONLY
#undef TILIA_BUILT_IN

constexpr operation first_operator = operation::add;

inline constexpr auto operator_texts =
    std::apply([](const auto&... rows) { return std::array{rows.text...}; }, operator_table);

constexpr std::size_t row_of(operation op) {
  return static_cast<std::size_t>(op) - static_cast<std::size_t>(first_operator);
}

constexpr bool rows_are_in_order() {
  for (std::size_t row = 0; row < operator_texts.size(); ++row)
    if (row_of(operator_texts[row].op) != row)
      return false;
  return true;
}
static_assert(rows_are_in_order(), "the table must follow the order of `operation`");

inline const operator_text& text_of(operation op) { return operator_texts[row_of(op)]; }

} // namespace tilia::detail
