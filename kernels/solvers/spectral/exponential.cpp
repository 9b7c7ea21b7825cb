// Scaling and squaring with the Padé approximant of degree 13, by Higham's scheme.
#include "solvers/spectral/matrices.hpp"

#include <tilia/scaling.hpp>

#include <array>
#include <cmath>

namespace tilia::detail {
namespace {

constexpr std::size_t pade_degree = 13;
/// Up to this norm the approximant has the precision of double.
constexpr double pade_reach = 5.37;

constexpr std::array pade_coefficients = [] {
  std::array<double, pade_degree + 1> all{1};
  for (std::size_t k = 1; k <= pade_degree; ++k)
    all[k] = all[k - 1] * static_cast<double>(pade_degree + 1 - k) /
             static_cast<double>(k * (2 * pade_degree + 1 - k));
  return all;
}();

} // namespace

handle exponential(element_type type, node& a) {
  const extent size = a.values.size;
  check_square("expm", size);
  spectral_call call;
  execution& run = call.run();
  const scoped_progress unwatched(nullptr);
  const auto [entries, scale] = finite_operand("expm", run, type, a);
  const double norm = largest_entry(run, reduce_rows(op::sum, trans(element_abs(entries.whole))));
  const int squarings =
      norm != 0
          ? std::max(static_cast<int>(std::ceil(std::log2(norm / pade_reach) + std::log2(scale))),
                     0)
          : 0;
  const auto product = [&](const handle& left, term right) {
    return computed(run, prod(left.whole, std::move(right)), layout::row_major);
  };
  const handle x = computed(run, std::ldexp(scale, -squarings) * entries.whole, layout::row_major);
  const handle second = product(x, x.whole);
  const handle fourth = product(second, second.whole);
  const handle sixth = product(fourth, second.whole);

  // The terms of every other degree from `first`, less that much.
  const auto every_other = [&](std::size_t first) {
    const auto three_from = [&](std::size_t k) {
      return pade_coefficients.at(k) * second.whole + pade_coefficients.at(k + 2) * fourth.whole +
             pade_coefficients.at(k + 4) * sixth.whole;
    };
    const handle high = computed(run, three_from(first + 8), layout::row_major);
    return computed(run,
                    prod(sixth.whole, high.whole) + three_from(first + 2) +
                        pade_coefficients.at(first) * identity_term(type, size),
                    layout::row_major);
  };
  const handle even = every_other(0);
  const handle odd = product(x, every_other(1).whole);
  const handle denominator = computed(run, even.whole - odd.whole, layout::row_major);
  handle result = computed(run, even.whole + odd.whole, layout::row_major);
  solve_by_lu(term(denominator.whole).root(), factor_lu({&denominator, denominator.whole}),
              {&result, result.whole});
  for (int turn = 0; turn < squarings; ++turn)
    result = product(result, result.whole);
  return result;
}

} // namespace tilia::detail
