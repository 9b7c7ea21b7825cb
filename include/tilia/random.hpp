// Random operands. Each entry is a function of the seed and its position alone, so it is computed
// where it is used, and the layout and the device do not change which numbers are drawn.
#pragma once

#include <tilia/functions.hpp>
#include <tilia/generated.hpp>

#include <cstddef>
#include <cstdint>
#include <type_traits>

namespace tilia {

/// Evenly spread from `low` to `high`. Integers include both ends, and real numbers stay below
/// `high`. The entries' type must hold both.
template <class Number> struct uniform {
  Number low;
  Number high;
};
template <class Low, class High> uniform(Low, High) -> uniform<std::common_type_t<Low, High>>;

/// Gaussian.
struct normal {
  double mean = 0;
  double deviation = 1;
};

namespace detail {

/// Each entry has four independent draws: two for each part of a complex number.
template <int Rank> struct random_source {
  std::size_t rows;
  std::size_t columns;
  std::uint64_t seed;

  auto bits(index draw) const {
    const positions<Rank> counter(rows, columns, draw, {static_cast<index>(4 * columns), 4});
    return apply_in<op::random_bits, std::uint64_t, Rank>(counter, literal(seed));
  }

  /// Uniform in [0, 1), with every bit of T random.
  template <class T> auto fraction(index draw) const {
    constexpr std::uint64_t digits = sizeof(T) == 4 ? 24 : 53;
    const auto whole = apply<op::shift_right>(bits(draw), literal(64 - digits));
    return element_cast<T>(whole) * (1 / static_cast<T>(std::uint64_t{1} << digits));
  }

  template <class Entry, class Number> auto real(const uniform<Number>& spread, index draw) const {
    using T = promoted_t<Entry>;
    const uniform_range range =
        checked_range(type_of<Entry>(), static_cast<long double>(spread.low),
                      static_cast<long double>(spread.high));
    if constexpr (std::is_integral_v<T>) {
      const auto low = static_cast<std::uint64_t>(static_cast<T>(range.low));
      const std::uint64_t count =
          static_cast<std::uint64_t>(static_cast<T>(range.highest)) - low + 1;
      return element_cast<T>(
          apply<op::add>(apply<op::random_below>(bits(draw), literal(count)), literal(low)));
    } else {
      // By halves, since the width itself may overflow.
      const T half_low = static_cast<T>(spread.low) / 2;
      const T half_width = static_cast<T>(spread.high) / 2 - half_low;
      return element_min(2 * apply<op::add>(half_width * fraction<T>(draw), literal(half_low)),
                         static_cast<T>(range.highest));
    }
  }

  /// By the transform of Box and Muller.
  template <class Entry> auto real(const normal& spread, index draw) const {
    using T = promoted_t<Entry>;
    static_assert(!std::is_integral_v<T>, "tilia: a normal distribution is not for integers");
    const auto radius =
        element_sqrt(-2 * element_log(apply<op::subtract>(literal<T>(1), fraction<T>(draw))));
    const auto unit = element_prod(radius, element_cos(6.283185307179586 * fraction<T>(draw + 1)));
    return apply<op::add>(spread.deviation * unit, literal(static_cast<T>(spread.mean)));
  }

  template <class T, class Distribution> auto entries(const Distribution& spread) const {
    using part = real_t<T>;
    if constexpr (is_complex<T>)
      return real<part>(spread, 0) + T(0, 1) * real<part>(spread, 2);
    else
      return real<part>(spread, 0);
  }
};

} // namespace detail

/// A matrix of random entries: `random_matrix<float>(m, n, seed, uniform{-1, 1})`.
template <class T, class Distribution = uniform<int>>
auto random_matrix(std::size_t rows, std::size_t columns, std::uint64_t seed,
                   const Distribution& spread = {0, 1}) {
  return detail::random_source<2>{rows, columns, seed}.entries<T>(spread);
}

/// A vector of random entries.
template <class T, class Distribution = uniform<int>>
auto random_vector(std::size_t size, std::uint64_t seed, const Distribution& spread = {0, 1}) {
  return detail::random_source<1>{size, 1, seed}.entries<T>(spread);
}

} // namespace tilia
