// Every element-wise operator, with its host form and its OpenCL forms in one row.
#pragma once

#include "formula/types.hpp"

#include <tilia/lowering/node.hpp>

#include <array>
#include <cmath>
#include <complex>
#include <string_view>
#include <tuple>
#include <type_traits>

namespace tilia::detail {

/// What the library needs of an operator, apart from its host form. In the OpenCL forms {a} and {b}
/// are the operands and {N} is `type_facts::number`. An empty form means that there is none.
struct operator_text {
  operation op;
  std::string_view name;
  /// Roughly the time that it takes, in additions.
  index cost;
  std::string_view integer;
  std::string_view real;
  std::string_view complex;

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

/// Integers as unsigned, so that their arithmetic wraps.
template <class T> auto wrapping(T x) {
  if constexpr (std::is_integral_v<T>)
    return static_cast<std::make_unsigned_t<T>>(x);
  else
    return x;
}

/// The textbook product, which std::complex follows by a slow search for infinities.
template <class T> auto times(T a, T b) {
  if constexpr (is_complex<T>)
    return T(a.real() * b.real() - a.imag() * b.imag(), a.real() * b.imag() + a.imag() * b.real());
  else
    return wrapping(a) * wrapping(b);
}

/// A kernel cannot throw, so the integer divisions that would trap are given values.
template <class T> auto quotient(T a, T b) {
  if constexpr (std::is_integral_v<T>) {
    if (b == 0 || (std::is_signed_v<T> && b == T(-1)))
      return times(a, b);
  }
  return wrapping(a / b);
}

// clang-format off
inline constexpr std::tuple operator_table{
  operator_row{{operation::add, "+", 1, "({N}){a} + ({N}){b}", "{a} + {b}", "{a} + {b}"},
               [](auto a, auto b) { return wrapping(a) + wrapping(b); }},
  operator_row{{operation::subtract, "-", 1, "({N}){a} - ({N}){b}", "{a} - {b}", "{a} - {b}"},
               [](auto a, auto b) { return wrapping(a) - wrapping(b); }},
  operator_row{{operation::multiply, "element_prod", 1, "({N}){a} * ({N}){b}", "{a} * {b}", "times_{N}({a}, {b})"},
               [](auto a, auto b) { return times(a, b); }},
  operator_row{{operation::divide, "element_div", 4,
                "{b} == 0 || ({b} < 0 && {b} == -1) ? ({N}){a} * ({N}){b} : ({N})({a} / {b})",
                "{a} / {b}", "quotient_{N}({a}, {b})"},
               [](auto a, auto b) { return quotient(a, b); }},
  operator_row{{operation::negate, "-", 1, "-({N}){a}", "-{a}", "-{a}"},
               [](auto a) { return -wrapping(a); }},
};
// clang-format on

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
