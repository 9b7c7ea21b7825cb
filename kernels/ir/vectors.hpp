// Loops on the host's vectors. Nothing here is contracted or reordered by the compiler, so the bits
// are the same whichever instructions a processor has.
#pragma once

#include <tilia/detail/view.hpp>
#include <tilia/detail/with_vectors.hpp>

#include <array>

/// For a loop whose turns do not depend on one another.
#define TILIA_IN_VECTORS _Pragma("omp simd")

namespace tilia::detail {

/// Joins `start` and `term(e)` for each e below `count`. The terms go round the lanes of a few
/// vectors, which are then joined in halves.
template <class Sum, class Term, class Join>
Sum fold_in_lanes(Sum start, index count, Term term, Join join) {
  constexpr index lanes = 64 / sizeof(Sum);
  index e = 0;
  if (count >= lanes) {
    std::array<Sum, lanes> room;
    Sum* const parts = room.data();
    TILIA_IN_VECTORS
    for (index q = 0; q < lanes; ++q)
      parts[q] = term(q);
    for (e = lanes; e + lanes <= count; e += lanes) {
      TILIA_IN_VECTORS
      for (index q = 0; q < lanes; ++q)
        parts[q] = join(parts[q], term(e + q));
    }
#pragma GCC unroll 4
    for (index half = lanes / 2; half > 0; half /= 2) {
      TILIA_IN_VECTORS
      for (index q = 0; q < half; ++q)
        parts[q] = join(parts[q], parts[q + half]);
    }
    start = join(start, parts[0]);
  }
  for (; e < count; ++e)
    start = join(start, term(e));
  return start;
}

} // namespace tilia::detail
