#include "support/hard_matrices.hpp"
#include "support/rows.hpp"
#include "support/ways.hpp"

BOOST_AUTO_TEST_SUITE(solvers)

using namespace tests;
using tilia::matrix;
using tilia::vector;

namespace {

const auto nearly = boost::test_tools::tolerance(1e-5F);

matrix<float> hard(family kind, Eigen::Index m, Eigen::Index n, bool definite = false) {
  return rounded<float>(hard_matrix(kind, m, n, precision_of<float>, definite));
}

auto at_pivot(std::size_t pivot) {
  return [=](const tilia::singular_error& failure) {
    return failure.pivot() == pivot && says("pivot " + std::to_string(pivot))(failure);
  };
}

} // namespace

BOOST_AUTO_TEST_CASE(a_zero_on_the_diagonal_is_pivoted_away) {
  on_host_and_device([] {
    const matrix<float> exchange{{0, 1}, {1, 0}};
    BOOST_TEST(holds(solve(exchange, vector<float>{2, 3}), {3, 2}));
    BOOST_TEST(determinant(exchange) == -1);
    BOOST_TEST(holds(inverse(matrix<float>{{0, 2}, {4, 4}}), {{-0.5, 0.25}, {0.5, 0}}));
  });
}

BOOST_AUTO_TEST_CASE(a_singular_matrix_names_its_pivot) {
  on_host_and_device([] {
    const matrix<float> twice{{1, 2}, {2, 4}};
    BOOST_CHECK_EXCEPTION(solve(twice, vector<float>{1, 1}), tilia::singular_error, at_pivot(1));
    BOOST_TEST(determinant(twice) == 0);
    BOOST_TEST(
        (log_determinant(twice).sign == 0 && std::isinf(log_determinant(twice).log_magnitude)));
    BOOST_TEST(std::isinf(condition(twice)));

    auto a = hard(family::random, 100, 100);
    column(a, 70).clear();
    BOOST_CHECK_EXCEPTION(lu(a), tilia::singular_error, at_pivot(70));
    BOOST_TEST(determinant(a) == 0);
    vector<float> b(100, 1);
    BOOST_CHECK_EXCEPTION(inplace_solve(a, b, tilia::lower_tag()), tilia::singular_error,
                          at_pivot(70));
    BOOST_TEST(holds(b, std::vector(100, 1.F)));
  });
}

BOOST_AUTO_TEST_CASE(an_indefinite_matrix_names_its_pivot_and_is_not_lost) {
  on_host_and_device([] {
    auto a = hard(family::random, 300, 300, true);
    a(277, 277) = -1;
    const rows<float> before = rows_of(a);
    BOOST_CHECK_EXCEPTION(cholesky(a), tilia::singular_error, at_pivot(277));
    BOOST_CHECK_EXCEPTION(inplace_cholesky(a, tilia::upper_tag()), tilia::singular_error,
                          at_pivot(277));
    BOOST_TEST(holds(a, before));
    BOOST_CHECK_EXCEPTION(cholesky(matrix<float>{{1, 1}, {1, 1}}), tilia::singular_error,
                          at_pivot(1));
  });
}

BOOST_AUTO_TEST_CASE(nan_ends_in_nan_or_an_error) {
  on_host_and_device([] {
    auto a = hard(family::random, 100, 100, true);
    a(50, 3) = std::nanf("");
    const matrix<float> b(100, 2, 1);
    BOOST_TEST(std::isnan(sum(solve(a, b))));
    BOOST_TEST(std::isnan(determinant(a)));
    BOOST_TEST(std::isnan(sum(least_squares(a, b))));
    BOOST_CHECK_EXCEPTION(cholesky(a), tilia::singular_error, at_pivot(50));
  });
}

BOOST_AUTO_TEST_CASE(each_object_solves_and_gives_its_factors) {
  on_host_and_device([] {
    const auto a = hard(family::ill_conditioned, 100, 100, true);
    const auto b = hard(family::random, 100, 2);
    const dense meant = exactly(a).selfadjointView<Eigen::Lower>();
    const auto by_lu = lu(symmetric(a));
    const auto by_cholesky = cholesky(a);
    const auto by_qr = qr(symmetric(a));
    for (const matrix<float>& x : {by_lu.solve(b), by_cholesky.solve(b), by_qr.solve(b)})
      BOOST_TEST(solution_ratio<float>(meant, exactly(x), exactly(b)) < threshold);
    BOOST_TEST(factor_ratio<float>(meant, exactly(by_qr.q()), exactly(matrix<float>(by_qr.r()))) <
               threshold);
    BOOST_TEST(factor_ratio<float>(meant, exactly(by_cholesky.lower()),
                                   exactly(by_cholesky.lower()).adjoint()) < threshold);
    dense permuted = meant;
    for (unsigned j = 0; j < 100; ++j)
      permuted.row(j).swap(permuted.row(static_cast<Eigen::Index>(by_lu.exchanges()[j])));
    BOOST_TEST(factor_ratio<float>(permuted, exactly(matrix<float>(by_lu.lower())),
                                   exactly(matrix<float>(by_lu.upper()))) < threshold);

    const dense inverted = exactly(by_cholesky.inverse());
    BOOST_TEST(solution_ratio<float>(meant, inverted, dense::Identity(100, 100)) < threshold);
    const double true_condition = norm(meant) * norm(inverted);
    for (const double estimate : {by_lu.condition(), by_cholesky.condition()})
      BOOST_CHECK_MESSAGE(estimate > true_condition / 3 && estimate < true_condition * 1.01,
                          estimate << " for " << true_condition);
    // The singular values fall evenly from 1 to the reciprocal of the condition number.
    const auto expected = static_cast<float>(-49.5 * std::log(std::sqrt(0.1 / epsilon<float>)));
    BOOST_TEST(by_lu.log_determinant().log_magnitude == expected, nearly);
    BOOST_TEST(by_cholesky.log_determinant().log_magnitude == expected, nearly);
  });
}

BOOST_AUTO_TEST_CASE(least_squares_are_least_and_wide_solutions_shortest) {
  on_host_and_device([] {
    const vector<float> line =
        least_squares(matrix<float>{{1, 0}, {1, 1}, {1, 2}}, vector<float>{6, 0, 0});
    BOOST_TEST(line(0) == 5.F, nearly);
    BOOST_TEST(line(1) == -3.F, nearly);
    const vector<float> shortest = least_squares(matrix<float>{{3, 4}}, vector<float>{25});
    BOOST_TEST(shortest(0) == 3.F, nearly);
    BOOST_TEST(shortest(1) == 4.F, nearly);

    const auto a = hard(family::random, 300, 70);
    const auto b = hard(family::graded, 300, 2);
    const dense residual = exactly(b) - times(exactly(a), exactly(least_squares(a, b)));
    BOOST_TEST(norm(times(exactly(a).adjoint(), residual)) / norm(exactly(a)) / norm(exactly(b)) /
                   epsilon<float> <
               threshold);
  });
}

BOOST_AUTO_TEST_CASE(views_and_users_memory_are_factored_in_place) {
  on_host_and_device([] {
    matrix<float> all{{9, 9, 9, 9}, {9, 4, 2, 8}, {9, 2, 5, 8}};
    inplace_cholesky(subrange(all, 1, 3, 1, 3));
    inplace_solve(subrange(all, 1, 3, 1, 3), subrange(column(all, 3), 1, 3), tilia::lower_tag());
    BOOST_TEST(holds(all, {{9, 9, 9, 9}, {9, 2, 2, 4}, {9, 1, 2, 2}}));

    std::vector<float> memory{1, 2, 9, 2, 2, 9};
    const auto wrapped = tilia::wrap(tilia::strided_matrix{memory.data(), 2, 2, 3, 1});
    tilia::pivots exchanges;
    inplace_lu(wrapped, exchanges);
    BOOST_TEST(memory == (std::vector<float>{2, 2, 9, 0.5, 1, 9}));
    inplace_solve(wrapped, wrapped, tilia::upper_tag());
    BOOST_TEST(memory == (std::vector<float>{0.5, 0, 9, 0.5, 1, 9}));
  });
}

BOOST_AUTO_TEST_CASE(tiny_systems_launch_nothing_and_types_promote) {
  const tilia::scoped_settings defaults({});
  const tilia::plan done = tilia::plan_of([] {
    const matrix<int> a{{4, 2}, {2, 5}};
    BOOST_TEST(holds(solve(a, vector<int>{8, 12}), std::vector<double>{1, 2}));
    BOOST_TEST(
        holds(solve(a, vector<int>{8, 12}, tilia::lower_tag(), tilia::side::right), {0.8, 2.4}));
    BOOST_TEST(cholesky(a).determinant() == 16);
    BOOST_TEST(qr(a).solve(vector<double>{8, 12})(1) == 2., boost::test_tools::tolerance(1e-14));
    using complex = std::complex<double>;
    BOOST_TEST(determinant(matrix<complex>{{0, {0, 2}}, {3, 0}}) == complex(0, -6));
    BOOST_TEST(determinant(diag(vector<double>{1e300, 1e300, 1e-300})) == 1e300,
               boost::test_tools::tolerance(1e-14));
  });
  BOOST_TEST(done.kernels.empty());
}

BOOST_AUTO_TEST_CASE(awkward_scales_types_and_lifetimes) {
  const tilia::scoped_settings defaults({});
  const matrix<int> close_rows{{16777217, 16777216}, {16777216, 16777216}};
  BOOST_TEST(double{solve(close_rows, vector<float>{1, 2})(0)} == -1.,
             boost::test_tools::tolerance(1e-6));
  BOOST_TEST(condition(matrix<float>{{1e-36F, 1e-36F}, {1e-36F, 1.001e-36F}}) == 4004.F,
             boost::test_tools::tolerance(0.01F));
  BOOST_TEST(std::isnan(determinant(matrix<float>{{0, std::nanf("")}, {0, 3}})));
  const auto& kept = cholesky(matrix<float>{{4}}).lower();
  BOOST_TEST(holds(kept, {{2}}));
  using complex = std::complex<float>;
  const matrix<complex> z{{{2, 1}, 9}, {{3, 4}, 5}};
  BOOST_TEST(holds(matrix<complex>(hermitian(z)), {{2, {3, -4}}, {{3, 4}, 5}}));
}

BOOST_AUTO_TEST_CASE(a_thin_matrix_takes_little_workspace) {
  matrix<float> a = tilia::random_matrix<float>(1000000, 2, 1);
  BOOST_TEST(tilia::plan_of([&] { inplace_qr(a); }).workspace_bytes < 9000000U);
}

BOOST_AUTO_TEST_CASE(empty_systems_solve_and_wrong_shapes_are_refused) {
  BOOST_TEST(solve(matrix<float>(), vector<float>()).size() == 0U);
  BOOST_TEST(determinant(matrix<float>()) == 1);
  BOOST_TEST(cholesky(matrix<float>()).solve(matrix<float>(0, 2)).size2() == 2U);
  BOOST_TEST(least_squares(matrix<float>(3, 0), vector<float>(3)).size() == 0U);
  const matrix<float> wide{{1, 2, 3}, {4, 5, 7}};
  vector<float> b{1, 2};
  BOOST_CHECK_EXCEPTION(solve(wide, b), tilia::shape_error, says("least_squares"));
  BOOST_CHECK_THROW(lu(wide).solve(b), tilia::shape_error);
  BOOST_CHECK_THROW(qr(wide).solve(b), tilia::shape_error);
  BOOST_CHECK_THROW(cholesky(wide), tilia::shape_error);
  BOOST_CHECK_THROW(inverse(wide), tilia::shape_error);
  BOOST_CHECK_EXCEPTION(least_squares(trans(wide), b), tilia::shape_error,
                        says("3 and 2 must be equal"));
  BOOST_CHECK_THROW(inplace_lu_solve(tilia::identity_matrix<float>(2), {5, 1}, b),
                    tilia::shape_error);
  BOOST_CHECK_THROW(inplace_lu_solve(tilia::identity_matrix<float>(2), {}, b), tilia::shape_error);
  BOOST_TEST(holds(b, {1, 2}));
}

BOOST_AUTO_TEST_CASE(the_other_triangle_has_no_effect_on_a_product) {
  on_host_and_device([] {
    const matrix<float> a{{2, std::nanf("")}, {3, 5}};
    const matrix<float> b{{1, 0}, {1, 1}};
    BOOST_TEST(holds(matrix<float>(prod(triangular(a, tilia::lower_tag()), b)), {{2, 0}, {8, 5}}));
    BOOST_TEST(holds(matrix<float>(prod(b, triangular(trans(a), tilia::unit_upper_tag()))),
                     {{1, 3}, {1, 4}}));
    BOOST_TEST(holds(vector<float>(prod(symmetric(a), vector<float>{1, 1})), {5, 8}));
  });
}

BOOST_AUTO_TEST_CASE(a_gram_matrix_is_exactly_symmetric) {
  for (const Eigen::Index n : {100, 801}) {
    const auto a = hard(family::random, 520, n);
    matrix<float> c;
    const tilia::plan done = tilia::plan_of([&] { c = prod(trans(a), a); });
    BOOST_TEST(holds(c, transposed(rows_of(c))));
    BOOST_TEST(factor_ratio<float>(exactly(c), exactly(a).adjoint(), exactly(a)) < 1);
    const bool in_strips = n > 100 && tilia::current_device().type() == tilia::device_type::cpu;
    BOOST_TEST(done.methods.size() == (in_strips ? 4U : 1U));
    c += prod(trans(a), a);
    BOOST_TEST(holds(c, transposed(rows_of(c))));
  }
  using complex = std::complex<double>;
  on_host_and_device([] {
    const auto z = rounded<complex>(hard_matrix(family::random, 50, 20, precision_of<complex>));
    const dense gram = exactly(matrix<complex>(prod(herm(z), z)));
    BOOST_TEST((gram == gram.adjoint()));
    BOOST_TEST(factor_ratio<complex>(gram, exactly(z).adjoint(), exactly(z)) < threshold);
  });
}

BOOST_AUTO_TEST_CASE(a_gram_product_computes_a_costly_operand_once) {
  const auto a = hard(family::random, 70, 801);
  const matrix<float> e = element_exp(a);
  matrix<float> expected;
  matrix<float> c;
  const tilia::plan plain = tilia::plan_of([&] { expected = prod(trans(e), e); });
  const tilia::plan costly =
      tilia::plan_of([&] { c = prod(trans(element_exp(a)), element_exp(a)); });
  BOOST_TEST(costly.kernels.size() == plain.kernels.size() + 1);
  BOOST_TEST(holds(c, rows_of(expected)));
}

BOOST_AUTO_TEST_CASE(the_factors_may_be_their_own_right_hand_side) {
  on_host_and_device([] {
    auto m = hard(family::random, 70, 70);
    tilia::pivots exchanges;
    inplace_lu(m, exchanges);
    matrix<float> expected = m;
    inplace_lu_solve(m, exchanges, expected);
    inplace_lu_solve(m, exchanges, m);
    BOOST_TEST(holds(m, rows_of(expected)));
  });
}

BOOST_AUTO_TEST_SUITE_END()
