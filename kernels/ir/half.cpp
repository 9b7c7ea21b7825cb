#include <tilia/half.hpp>

#include <Eigen/Core>

#include <cmath>
#include <type_traits>

namespace tilia {
namespace {

using Eigen::numext::bit_cast;

template <int ExponentBits>
using eigen_type = std::conditional_t<ExponentBits == 5, Eigen::half, Eigen::bfloat16>;

/// A float that rounds on to 16 bits as `value` itself would: an inexact one ends in an odd bit,
/// so that it cannot be mistaken for a tie.
template <class Real> float rounded_to_odd(Real value) {
  auto nearest = static_cast<float>(value);
  if (static_cast<Real>(nearest) == value || std::isnan(value))
    return nearest;
  if (std::abs(static_cast<Real>(nearest)) > std::abs(value))
    nearest = std::nextafter(nearest, 0.F);
  return bit_cast<float>(bit_cast<std::uint32_t>(nearest) | 1U);
}

} // namespace

template <int ExponentBits>
short_float<ExponentBits>::short_float(double value)
    : bits_(bit_cast<std::uint16_t>(eigen_type<ExponentBits>(rounded_to_odd(value)))) {}

template <int ExponentBits> float short_float<ExponentBits>::for_rounding(long double value) {
  return rounded_to_odd(value);
}

template <int ExponentBits> short_float<ExponentBits>::operator float() const {
  return static_cast<float>(bit_cast<eigen_type<ExponentBits>>(bits_));
}

template class short_float<5>;
template class short_float<8>;

} // namespace tilia
