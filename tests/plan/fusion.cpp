#include "support/limit.hpp"
#include "support/rows.hpp"

#include "exec/plan/assign.hpp"

#include <numeric>
#include <sstream>

BOOST_AUTO_TEST_SUITE(fusion)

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

auto launches_of(const tilia::plan& done, const char* kernel) {
  return std::count(done.kernels.begin(), done.kernels.end(), kernel);
}

template <int Count, class E> auto doubled(const E& e) {
  if constexpr (Count == 0)
    return e;
  else
    return doubled<Count - 1>(subrange(e, 0, e.size() - 1) + subrange(e, 1, e.size()));
}

} // namespace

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

BOOST_FIXTURE_TEST_CASE(reductions_of_one_size_share_a_kernel, fused_operands) {
  const tilia::plan done = plan_of([&] { y = prod(a, x) - 2 * row_sum(element_abs(c)); });
  BOOST_TEST(done.kernels.size() == 1U);
  for (std::size_t i = 0; i < 40; ++i) {
    float expected = 0;
    for (std::size_t j = 0; j < 40; ++j)
      expected += a(i, j) * x(j) - 2 * std::abs(float{c(i, j)});
    BOOST_TEST(y(i) == expected);
  }
}

// As in a step of conjugate gradients.
BOOST_AUTO_TEST_CASE(updates_and_their_reductions_are_one_pass) {
  using namespace tilia::detail;
  for (const auto& [n, bytes] : {std::pair(std::size_t{1000}, tilia::no_memory_limit),
                                 {300001, tilia::no_memory_limit},
                                 {300001, mebibyte}}) {
    const rows<double> start = pattern<double>(3, n);
    const auto given = matrix_of(start);
    const vector<double> p = row(given, 0);
    const vector<double> x = row(given, 1);
    const vector<double> r = row(given, 2);
    const vector<double> results(2);
    const auto result = [&](std::size_t k) { return subrange(results, k, k + 1).resolve(); };
    const scoped_limit limit(bytes);
    const tilia::plan done = plan_of([&] {
      execution run(thread_options(), tilia::current_device().context());
      assign(run, {{x.resolve(), x.resolve() + p.resolve()},
                   {r.resolve(), r.resolve() - element_prod(p.resolve(), x.resolve())},
                   {result(0), reduce_rows(op::sum, trans(element_prod(r.resolve(), r.resolve())))},
                   {result(1), reduce_rows(op::largest, trans(x.resolve()))}});
    });
    BOOST_TEST((bytes == mebibyte
                    ? !done.tiles.empty()
                    : launches_of(done, "elementwise") == 0 && launches_of(done, "reduce") == 1));
    std::vector<double> new_x;
    std::vector<double> new_r;
    for (std::size_t i = 0; i < n; ++i) {
      new_x.push_back(start[1][i] + start[0][i]);
      new_r.push_back(start[2][i] - start[0][i] * new_x[i]);
    }
    BOOST_TEST(holds(x, new_x));
    BOOST_TEST(holds(r, new_r));
    BOOST_TEST(results(0) == std::inner_product(new_r.begin(), new_r.end(), new_r.begin(), 0.));
    BOOST_TEST(results(1) == *std::ranges::max_element(new_x));
  }
}

BOOST_FIXTURE_TEST_CASE(outputs_are_apart_if_one_reads_another_entry_of_the_other, fused_operands) {
  using namespace tilia::detail;
  const rows<float> before = rows_of(a);
  execution run(thread_options(), tilia::current_device().context());
  const matrix<float> d = a;
  const auto launches = [&](const view& read) {
    c = a;
    return plan_of([&] {
             assign(run,
                    {{c.resolve(), c.resolve() + a.resolve()}, {d.resolve(), read - a.resolve()}});
           })
        .kernels.size();
  };
  BOOST_TEST(launches(c.resolve()) == 1U);
  BOOST_TEST(holds(d, before));
  BOOST_TEST(launches(project(c, tilia::slice(39, -1, 40), tilia::slice(0, 1, 40)).resolve()) ==
             2U);
  BOOST_TEST(holds(d, tabulate<float>(40, 40, [&](std::size_t i, std::size_t j) {
                     return 2 * before[39 - i][j] - before[i][j];
                   })));
}

BOOST_AUTO_TEST_CASE(a_statement_too_large_for_one_kernel_is_cut_up) {
  const vector<int> impulse = tilia::unit_vector<int>(13, 6);
  BOOST_TEST(holds(vector<int>(doubled<6>(subrange(impulse, 0, 13))), {1, 6, 15, 20, 15, 6, 1}));
}

BOOST_AUTO_TEST_CASE(arithmetic_on_sums_shares_their_kernel) {
  using namespace tilia::detail;
  execution run(thread_options(), tilia::current_device().context());
  const matrix<float> line{{1, 2, 3, 4}};
  const matrix<float> total{{0}};
  const matrix<float> ratio{{0}};
  const matrix<float> old{{4}};
  const tilia::plan done = plan_of([&] {
    assign(run, {{total.resolve(), reduce_rows(op::sum, line.resolve())},
                 {ratio.resolve(), element_div(total.resolve(), old.resolve())},
                 {old.resolve(), total.resolve() + ratio.resolve()}});
  });
  BOOST_TEST(done.kernels.size() == 1U);
  BOOST_TEST(holds(ratio, {{2.5}}));
  BOOST_TEST(holds(old, {{12.5}}));
}

BOOST_AUTO_TEST_SUITE_END()
