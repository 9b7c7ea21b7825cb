// How an exact product is made of products of 8-bit digits. doc/exact.md gives the reasons.
#pragma once

#include <tilia/detail/view.hpp>

#include <array>
#include <cstdint>

namespace tilia::detail {

/// Pairwise coprime. Their product exceeds 2¹⁷⁰, which serves 64-bit entries up to k = 2⁴².
inline constexpr std::array<std::uint64_t, 22> small_moduli{256, 255, 253, 251, 247, 241, 239, 233,
                                                            229, 227, 223, 217, 211, 199, 197, 193,
                                                            191, 181, 179, 173, 167, 163};

/// A sum of products of digits stays within ± this, which leaves room for a carry in 32 bits.
inline constexpr std::uint64_t largest_digit_sum = (1U << 31) - (1U << 24);

struct exact_problem {
  /// 0 for integers, which wrap.
  std::uint64_t modulus;
  element_type result;
  /// For integers, the narrowest types that hold the operands.
  element_type left;
  element_type right;
  index depth;
};

/// Each operand becomes some planes of digits: unsigned on the left, and signed on the right.
struct encoding {
  /// Whether plane t holds the entries modulo `small_moduli[t]`. If not, it holds their byte t.
  bool remainders;
  index left_planes;
  index right_planes;
  /// How many pairs of planes are multiplied.
  index products;
  /// The most terms that can be summed between two reductions.
  index interval;
};

/// The encoding by so many remainders.
encoding remainders_encoding(index count);

/// The largest magnitude of a sum that so many remainders determine.
double reach_of_remainders(index count);

/// The encoding by remainders or by limbs, whichever needs fewer products.
encoding choose_encoding(const exact_problem& problem);

} // namespace tilia::detail
