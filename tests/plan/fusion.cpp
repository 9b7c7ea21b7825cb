#include "support/rows.hpp"

#include <sstream>

using namespace tests;
using tilia::matrix;
using tilia::plan_of;
using tilia::vector;

namespace {

struct fused_operands {
  matrix<float> a = matrix_of(pattern<float>(40, 40));
  matrix<float, tilia::column_major> b = matrix_of<tilia::column_major>(pattern<float>(40, 40, 1));
  matrix<float> c = a;
  vector<float> x = column(a, 1);
  vector<float> y = x;
};

bool is_one_kernel(const tilia::plan& done) {
  BOOST_TEST_INFO(done);
  return done.kernels.size() == 1 && done.temporaries == 0;
}

template <int Count, class E> auto doubled(const E& e) {
  if constexpr (Count == 0)
    return e;
  else
    return doubled<Count - 1>(subrange(e, 0, e.size() - 1) + subrange(e, 1, e.size()));
}

} // namespace

BOOST_AUTO_TEST_SUITE(fusion)

BOOST_FIXTURE_TEST_CASE(an_elementwise_statement_is_one_kernel, fused_operands) {
  BOOST_TEST(is_one_kernel(
      plan_of([&] { c = element_prod(a, b) + 2 * c - trans(a) + outer_prod(x, y); })));
  BOOST_TEST(c(3, 5) == a(3, 5) * b(3, 5) + 2 * a(3, 5) - a(5, 3) + x(3) * y(5));
}

BOOST_FIXTURE_TEST_CASE(what_is_around_a_product_is_its_epilogue, fused_operands) {
  BOOST_TEST(is_one_kernel(plan_of([&] { c = element_tanh(prod(a - trans(b), b) / 64 + c); })));
  const rows<float> ab = loop_product(rows_of(a), rows_of(b));
  const rows<float> btb = loop_product(transposed(rows_of(b)), rows_of(b));
  for (const std::size_t j : {5U, 39U})
    BOOST_TEST(float{c(3, j)} == std::tanh((ab[3][j] - btb[3][j]) / 64 + a(3, j)),
               boost::test_tools::tolerance(1e-6F));
  BOOST_TEST(is_one_kernel(plan_of([&] { y = element_abs(prod(a + b, x) - y); })));
}

BOOST_FIXTURE_TEST_CASE(a_reduction_does_not_form_its_operand, fused_operands) {
  BOOST_TEST(is_one_kernel(plan_of([&] { norm_2(x - 2 * y); })));
  BOOST_TEST(is_one_kernel(plan_of([&] { sum(element_prod(a, c)); })));
  BOOST_TEST(is_one_kernel(plan_of([&] { y += row_sum(element_abs(a - b)); })));
}

BOOST_FIXTURE_TEST_CASE(only_what_must_be_formed_is_a_temporary, fused_operands) {
  BOOST_TEST(plan_of([&] { c = prod(a, b) + prod(b, a); }).temporaries == 1U);
  const tilia::plan done = plan_of([&] { y = prod(a, prod(b, x)); });
  std::ostringstream text;
  text << done;
  BOOST_TEST(text.str().find("kernels: reduce, reduce\n") == 0U);
  BOOST_TEST(done.temporaries == 1U);
}

BOOST_AUTO_TEST_CASE(a_statement_too_large_for_one_kernel_is_cut_up) {
  const vector<int> impulse = tilia::unit_vector<int>(13, 6);
  BOOST_TEST(holds(vector<int>(doubled<6>(subrange(impulse, 0, 13))), {1, 6, 15, 20, 15, 6, 1}));
}

BOOST_AUTO_TEST_SUITE_END()
