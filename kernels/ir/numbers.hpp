// Functions of single numbers on the host, as the kernels compute them.
#pragma once

#include <tilia/detail/numbers.hpp>

#include <cmath>
#include <complex>
#include <limits>
#include <type_traits>

namespace tilia::detail {

/// The textbook product, for inner loops. std::complex follows it by a slow search for infinities.
template <class T> auto times(T a, T b) {
  if constexpr (is_complex<T>)
    return T(a.real() * b.real() - a.imag() * b.imag(), a.real() * b.imag() + a.imag() * b.real());
  else
    return wrapping(a) * wrapping(b);
}

template <class T> bool is_nan(T x) { return x != x; } // NOLINT(misc-redundant-expression)

/// The smaller and the larger of two numbers, or a NaN among them.
template <class T> T lesser(T a, T b) { return b < a || is_nan(b) ? b : a; }
template <class T> T greater(T a, T b) { return b > a || is_nan(b) ? b : a; }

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

/// As std::round, which compilers do not turn into vectors.
template <class T> T rounded(T x) {
  if constexpr (std::is_integral_v<T>)
    return x;
  else
    return std::trunc(x + std::copysign(T(0.5) - std::numeric_limits<T>::epsilon() / 4, x));
}

/// With the sign of `a`. An integer division that would trap leaves none.
template <class T> T truncated_remainder(T a, T b) {
  if constexpr (std::is_integral_v<T>)
    return b == 0 || (std::is_signed_v<T> && b == T(-1)) ? 0 : a % b;
  else
    return std::fmod(a, b);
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
    if constexpr (is_complex<T>) { // as in complex.cl
      const real_t<T> count = exponent.real();
      if (exponent.imag() == 0 && count >= 1 && count <= 7 && count == std::trunc(count)) {
        T power = base;
        for (int factors = 1; factors < static_cast<int>(count); ++factors)
          power = times(power, base);
        if (std::isfinite(power.real()) && std::isfinite(power.imag()))
          return power;
      }
    }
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

} // namespace tilia::detail
