#include "ir/types.hpp"

#include <tilia/detail/checks.hpp>
#include <tilia/error.hpp>

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <limits>
#include <optional>

namespace tilia::detail {
namespace {

/// The greatest T below a finite one.
template <class T> long double just_below(T x) {
  if constexpr (is_short_float<T>) {
    // The least step that rounds to another value is over half of the spacing.
    double step = std::max(std::abs(double{x}) * 0x1p-13, 0x1p-135);
    while (T(double{x} - step) == x)
      step *= 2;
    return float{T(double{x} - step)};
  } else {
    return std::nextafter(x, -std::numeric_limits<T>::infinity());
  }
}

template <class T> std::optional<uniform_range> range_in(long double low, long double high) {
  if constexpr (std::is_integral_v<T>) {
    const uniform_range whole{std::ceil(low), std::floor(high)};
    using limits = std::numeric_limits<T>;
    if (whole.low < limits::min() || whole.highest > limits::max() || whole.low > whole.highest)
      return {};
    return whole;
  } else {
    const auto least = static_cast<T>(static_cast<double>(low));
    const auto beyond = static_cast<T>(static_cast<double>(high));
    if (std::isinf(+least) || std::isinf(+beyond))
      return {};
    return uniform_range{+least, least < beyond ? just_below(beyond) : +least};
  }
}

} // namespace

uniform_range checked_range(element_type type, long double low, long double high) {
  if (!(low <= high))
    throw error("uniform: the low bound must not be above the high one");
  const std::optional<uniform_range> range = with_type(
      type, [&](auto tag) { return range_in<real_t<typename decltype(tag)::type>>(low, high); });
  if (!range)
    throw error(
        fmt::format("uniform: entries of this {}-bit type cannot take the values from {} to {}",
                    8 * facts(type).bytes, low, high));
  return *range;
}

} // namespace tilia::detail
