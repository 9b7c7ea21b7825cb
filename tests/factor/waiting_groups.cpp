// The solvers' kernels whose work-groups wait for one another. They are meant for NVIDIA's cards,
// so a CPU plays one here: each of its cores runs a group to its end, as a card does.
#include "runtime/context.hpp"
#include "support/hard_matrices.hpp"
#include "support/rows.hpp"
#include "support/ways.hpp"

#include <list>

BOOST_AUTO_TEST_SUITE(waiting_groups)

using namespace tests;
using tilia::matrix;

namespace {

tilia::device card() {
  tilia::device real = tilia::current_device();
  if (real.type() != tilia::device_type::cpu)
    return real;
  static auto* const never_closed = new std::list<tilia::detail::context>;
  tilia::detail::device_profile profile = real.context().profile();
  profile.type = tilia::device_type::gpu;
  profile.compute_capability = 70;
  profile.shares_host_memory = false;
  if (never_closed->empty())
    never_closed->emplace_back(real.context().id(), profile);
  return tilia::device(never_closed->front());
}

using T = float; // PoCL takes minutes to build these kernels for complex numbers

} // namespace

BOOST_AUTO_TEST_CASE(a_panel_of_many_tiles_is_factored_and_solved_with) {
  const tilia::scoped_device scope(card());
  constexpr Eigen::Index n = 203;
  matrix<T> a = rounded<T>(hard_matrix(family::graded, n, n, precision_of<T>, true));
  const dense original = exactly(a).template selfadjointView<Eigen::Lower>();
  tilia::detail::factor_cholesky(tilia::detail::target_of(a), tilia::detail::old_values::discard);
  const dense lower = exactly(a).template triangularView<Eigen::Lower>();
  BOOST_TEST(factor_ratio<T>(original, lower, lower.adjoint()) < threshold);
  for (const Eigen::Index count : {1, 3, 70}) {
    matrix<T> x = rounded<T>(hard_matrix(family::random, n, count, precision_of<T>));
    const dense b = exactly(x);
    tilia::detail::solve_unchecked(a, tilia::lower_tag::part, tilia::detail::target_of(x));
    tilia::detail::solve_unchecked(herm(a), tilia::upper_tag::part, tilia::detail::target_of(x));
    BOOST_TEST(solution_ratio<T>(original, exactly(x), b) < threshold);
  }
}

BOOST_AUTO_TEST_CASE(a_panel_in_registers_has_the_pivots_of_the_host) {
  const dense entries = hard_matrix(family::random, 263, 14, precision_of<T>);
  const auto factored = [&](const way& chosen, tilia::pivots& exchanges) {
    const tilia::scoped_settings settings(chosen.settings);
    matrix<T> a = rounded<T>(entries);
    column(a, 0) = element_round(2 * real(column(a, 0))); // ties
    inplace_lu(a, exchanges);
    return exactly(a);
  };
  tilia::pivots expected;
  tilia::pivots found;
  const dense by_host = factored(on_host, expected);
  const tilia::scoped_device scope(card());
  BOOST_TEST((factored(on_device, found) - by_host).norm() <
             100 * precision_of<T>.epsilon * by_host.norm());
  BOOST_TEST(found == expected);
}

BOOST_AUTO_TEST_CASE(an_infinity_does_not_reach_the_rows_above_it) {
  const tilia::scoped_device scope(card());
  matrix<T> a = rounded<T>(dense::Identity(263, 14));
  a(0, 2) = 5;
  a(1, 2) = INFINITY;
  tilia::detail::factor_lu(tilia::detail::target_of(a));
  BOOST_TEST(a(0, 2) == 5);
  BOOST_TEST(a(1, 2) == INFINITY);
}

BOOST_AUTO_TEST_SUITE_END()
