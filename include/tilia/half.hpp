#pragma once

#include <cstdint>

namespace tilia {

/// A 16-bit floating-point number, for storage: arithmetic on it is done in `float`.
template <int ExponentBits> class short_float {
public:
  short_float() = default;

  /// Rounds to the nearest value, and to the even one at a tie.
  short_float(double value);

  /// The same value, exactly.
  operator float() const;

  /// The sign, exponent and fraction as they are stored.
  std::uint16_t bits() const { return bits_; }

private:
  std::uint16_t bits_;
};

/// IEEE 754 binary16: 11 bits of precision, up to 65504.
using half = short_float<5>;

/// The upper half of a `float`: 8 bits of precision, and the range of `float`.
using bfloat16 = short_float<8>;

} // namespace tilia
