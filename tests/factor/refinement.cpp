// `solve` refines a float factorization only for a very large matrix. Here it does so for small
// ones.
#include "solvers/dense/refinement.hpp"
#include "ir/term.hpp"
#include "support/hard_matrices.hpp"
#include "support/rows.hpp"

BOOST_AUTO_TEST_SUITE(refinement)

using namespace tests;
using tilia::matrix;

namespace {

constexpr Eigen::Index order = 90;

std::optional<dense> refined(const dense& a, const dense& b) {
  const tilia::scoped_settings scope({});
  const matrix<double> entries = rounded<double>(a);
  const matrix<double> sides = rounded<double>(b);
  const std::optional<matrix<double>> x =
      tilia::detail::solve_by_refinement(entries.capture(), tilia::detail::lowered(sides).root());
  return x ? std::optional<dense>(exactly(*x).leftCols(b.cols())) : std::nullopt;
}

dense drawn(family kind, Eigen::Index columns) {
  return hard_matrix(kind, order, columns, precision_of<double>);
}

} // namespace

BOOST_AUTO_TEST_CASE(each_entry_of_the_residual_is_as_small_as_in_double) {
  const dense a = drawn(family::random, order);
  dense b = drawn(family::random, 3);
  b.col(1) *= 1e-200;
  b.col(2) *= 0;
  const dense x = refined(a, b).value_or(dense::Ones(order, 3));
  const dense allowed =
      16 * epsilon<double> *
      times(a.cwiseAbs().cast<std::complex<double>>(), x.cwiseAbs().cast<std::complex<double>>());
  BOOST_TEST(((b - times(a, x)).real().cwiseAbs().array() <= allowed.real().array()).all());
}

BOOST_AUTO_TEST_CASE(what_float_cannot_factor_is_left_to_double) {
  const dense b = drawn(family::random, 1);
  for (const family kind : {family::nearly_singular, family::tiny, family::huge})
    BOOST_TEST(!refined(drawn(kind, order), b).has_value());
  dense singular = drawn(family::random, order);
  singular.col(7) = singular.col(3) + singular.col(5);
  BOOST_TEST(!refined(singular, singular.col(0)).has_value());
}

BOOST_AUTO_TEST_SUITE_END()
