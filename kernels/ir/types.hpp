// What the compiled library knows of each element type.
#pragma once

#include <tilia/detail/element_type.hpp>
#include <tilia/detail/view.hpp>

#include <array>
#include <string_view>
#include <tuple>
#include <utility>

namespace tilia::detail {

/// In the order of `element_type`, up to the last that can be stored.
using host_types = std::tuple<std::int8_t, std::uint8_t, std::int16_t, std::uint16_t, std::int32_t,
                              std::uint32_t, std::int64_t, std::uint64_t, half, bfloat16, float,
                              double, std::complex<float>, std::complex<double>, bool>;

constexpr std::size_t type_count = std::tuple_size_v<host_types>;

enum class number_kind { integer, real, complex };

struct type_facts {
  index bytes;
  number_kind kind;
  /// The OpenCL type of a value, which for the 16-bit floats is `float`.
  std::string_view name;
  /// The OpenCL type behind a pointer to storage.
  std::string_view stored;
  /// The OpenCL type of its arithmetic: unsigned, so that integers wrap, and one part of a complex.
  std::string_view number;
};

inline const type_facts& facts(element_type type) {
  static constexpr std::array<type_facts, type_count + 3> table{{
      {1, number_kind::integer, "char", "char", "uchar"},
      {1, number_kind::integer, "uchar", "uchar", "uchar"},
      {2, number_kind::integer, "short", "short", "ushort"},
      {2, number_kind::integer, "ushort", "ushort", "ushort"},
      {4, number_kind::integer, "int", "int", "uint"},
      {4, number_kind::integer, "uint", "uint", "uint"},
      {8, number_kind::integer, "long", "long", "ulong"},
      {8, number_kind::integer, "ulong", "ulong", "ulong"},
      {2, number_kind::real, "float", "half", "float"},
      {2, number_kind::real, "float", "ushort", "float"},
      {4, number_kind::real, "float", "float", "float"},
      {8, number_kind::real, "double", "double", "double"},
      {8, number_kind::complex, "float2", "float2", "float"},
      {16, number_kind::complex, "double2", "double2", "double"},
      {1, number_kind::integer, "uchar", "uchar", "uchar"},
      {1, number_kind::integer, "uchar", "uchar", "uchar"},
      {4, number_kind::integer, "int", "int", "uint"},
      {4, number_kind::integer, "int", "int", "uint"},
  }};
  return table[std::to_underlying(type)];
}

inline bool is_integer(element_type type) { return facts(type).kind == number_kind::integer; }

/// For the integers of 8 to 64 bits.
inline bool is_signed(element_type type) { return facts(type).name.front() != 'u'; }

/// How many digits of the exact engine are in one word, or 0 for any other type.
inline index digits_in(element_type type) {
  if (type == element_type::four_digits)
    return 4;
  return type == element_type::two_digits ? 2 : 0;
}

/// How many real numbers make one element.
inline index parts_of(element_type type) {
  return facts(type).kind == number_kind::complex ? 2 : 1;
}

/// The type of one part of an element.
inline element_type real_type(element_type type) {
  if (type == element_type::complex32)
    return element_type::float32;
  return type == element_type::complex64 ? element_type::float64 : type;
}

/// The real or complex type that has so many parts, each of the precision of a floating type.
inline element_type floating_type(element_type precision, index parts) {
  if (parts == 1)
    return real_type(precision);
  return real_type(precision) == element_type::float64 ? element_type::complex64
                                                       : element_type::complex32;
}

/// The distance from 1 to the next number of a floating type.
inline double epsilon_of(element_type type) {
  return real_type(type) == element_type::float64 ? 0x1p-52 : 0x1p-23;
}

/// The narrowest type in which a kernel can count so far.
inline element_type unsigned_type_for(index count) {
  return count < index{1} << 32 ? element_type::uint32 : element_type::uint64;
}

/// Whether arithmetic is ever done in T, and not only in a type to which it promotes.
template <class T> constexpr bool is_computed = std::is_same_v<T, promoted_t<T>>;

template <class T> struct type_tag {
  using type = T;
};

/// Calls `visitor` with the `type_tag` of a run-time type.
template <std::size_t I = 0, class Visitor> auto with_type(element_type type, Visitor visitor) {
  if constexpr (I + 1 < type_count) {
    if (std::to_underlying(type) != I)
      return with_type<I + 1>(type, visitor);
  }
  return visitor(type_tag<std::tuple_element_t<I, host_types>>{});
}

/// Calls `visitor` with a zero of an unsigned integer type.
template <class Visitor> void with_unsigned(element_type type, Visitor visitor) {
  with_type(type, [&](auto tag) {
    if constexpr (std::is_unsigned_v<typename decltype(tag)::type>)
      visitor(typename decltype(tag)::type());
  });
}

} // namespace tilia::detail
