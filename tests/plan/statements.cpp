#include "support/rows.hpp"
#include "support/ways.hpp"

#include <atomic>
#include <future>
#include <limits>
#include <locale>
#include <thread>

BOOST_AUTO_TEST_SUITE(statements)

using namespace tests;
using tilia::matrix;

namespace {

struct operands {
  matrix<float> p{{1, 2}, {3, 4}};
  matrix<float> q{{5, 6}, {7, 8}};
};

constexpr float nan_value = std::numeric_limits<float>::quiet_NaN();

} // namespace

BOOST_AUTO_TEST_CASE(a_product_may_overwrite_its_operand) {
  by_every_method([] {
    auto [p, q] = operands();
    p = prod(p, q);
    BOOST_TEST(holds(p, {{19, 22}, {43, 50}}));
    p = operands().p;
    q = prod(p, q);
    BOOST_TEST(holds(q, {{19, 22}, {43, 50}}));
    noalias(p) = prod(p, p);
    BOOST_TEST(holds(p, {{7, 10}, {15, 22}}));

    const rows<float> start = pattern<float>(260, 260);
    auto large = matrix_of(start);
    subrange(large, 0, 260, 0, 260) = prod(large, large);
    BOOST_TEST(holds(large, loop_product(start, start)));
  });
}

BOOST_AUTO_TEST_CASE_TEMPLATE(overlapping_parts_are_assigned_as_if_copied_first, Layout, layouts) {
  on_host_and_device([] {
    matrix<int, Layout> a{{1, 2, 3}, {4, 5, 6}, {7, 8, 9}};
    subrange(a, 1, 3, 1, 3) = subrange(a, 0, 2, 0, 2);
    BOOST_TEST(holds(a, {{1, 2, 3}, {4, 1, 2}, {7, 4, 5}}));
    a = {{1, 2, 3}, {4, 5, 6}};
    a = trans(a);
    BOOST_TEST(holds(a, {{1, 4}, {2, 5}, {3, 6}}));
    auto large = matrix_of<Layout>(pattern<int>(300, 300));
    large = trans(large);
    BOOST_TEST(holds(large, transposed(pattern<int>(300, 300))));
  });
}

BOOST_AUTO_TEST_CASE(operands_may_be_formulas) {
  by_every_method([] {
    const auto [p, q] = operands();
    BOOST_TEST(holds(matrix<float>(prod(p + q, p)), {{30, 44}, {46, 68}}));
    BOOST_TEST(holds(matrix<float>(prod(prod(p, q), p)), {{85, 126}, {193, 286}}));
    BOOST_TEST(holds(matrix<float>(prod(p, q) - prod(q, p)), {{-4, -12}, {12, 4}}));
  });
}

BOOST_AUTO_TEST_CASE_TEMPLATE(every_spelling_of_a_scaled_sum_counts_the_old_value_once, Layout,
                              layouts) {
  by_every_method([] {
    for (const std::size_t k : {7U, 300U, 2100U}) { // the deepest is cut into parts
      const rows<float> ab = loop_product(pattern<float>(101, k), pattern<float>(k, 103, 1));
      const auto a = matrix_of(pattern<float>(101, k));
      const auto b = matrix_of(pattern<float>(k, 103, 1));
      rows<float> expected = pattern<float>(101, 103, 2);
      auto c = matrix_of<Layout>(expected);
      const auto becomes = [&](float alpha, float beta) {
        expected = tabulate<float>(101, 103, [&](std::size_t i, std::size_t j) {
          return alpha * ab[i][j] + beta * expected[i][j];
        });
        return holds(c, expected);
      };
      c = 2 * prod(a, b) + 3 * c;
      BOOST_TEST(becomes(2, 3));
      c += prod(a, b);
      BOOST_TEST(becomes(1, 1));
      c -= prod(a, b) * 0.5;
      BOOST_TEST(becomes(-0.5, 1));
      c = -(c * 2 - prod(a, b));
      BOOST_TEST(becomes(1, -2));
    }
  });
}

BOOST_AUTO_TEST_CASE(the_old_value_is_not_read_unless_it_counts) {
  by_every_method([] {
    for (const std::size_t n : {3U, 260U}) {
      const auto ones = matrix_of(filled(n, n, 1.F));
      auto c = matrix_of(filled(n, n, nan_value));
      c = prod(ones, ones);
      BOOST_TEST(holds(c, filled(n, n, static_cast<float>(n))));
      c = matrix_of(filled(n, n, nan_value));
      c = 2 * prod(ones, ones) + 0 * c;
      BOOST_TEST(holds(c, filled(n, n, 2 * static_cast<float>(n))));
    }
  });
}

BOOST_AUTO_TEST_CASE(a_zero_beta_is_seen_in_every_spelling) {
  on_host_and_device([] {
    const matrix<float> two{{2}};
    matrix<float> c{{nan_value}};
    c = prod(matrix<float>(1, 0), matrix<float>(0, 1)) + c * tilia::scalar<float>(0);
    BOOST_TEST(holds(c, {{0}}));
    float memory = nan_value;
    const tilia::strided_matrix<float> place{&memory, 1, 1, 1, 1};
    wrap(place) = prod(two, two) + 0 * wrap(place);
    BOOST_TEST(memory == 4);
  });
}

BOOST_AUTO_TEST_CASE(empty_products_have_the_right_size_and_value) {
  on_host_and_device([] {
    matrix<float> c = prod(matrix<float>(0, 4), matrix<float>(4, 2));
    BOOST_TEST((c.size1() == 0 && c.size2() == 2));
    c = matrix_of(filled(3, 2, 9.F));
    c += prod(matrix<float>(3, 0), matrix<float>(0, 2));
    BOOST_TEST(holds(c, filled(3, 2, 9.F)));
    c = prod(matrix<float>(3, 0), matrix<float>(0, 2));
    BOOST_TEST(holds(c, filled(3, 2, 0.F)));
  });
}

BOOST_AUTO_TEST_CASE(wrong_sizes_are_refused_and_change_nothing) {
  auto [p, q] = operands();
  BOOST_CHECK_EXCEPTION(
      p = prod(matrix<float>(3, 4), matrix<float>(5, 2)), tilia::shape_error,
      says("prod: the left operand is 3x4 and the right is 5x2; 4 and 5 must be equal"));
  BOOST_CHECK_EXCEPTION(p += prod(q, matrix<float>(2, 3)), tilia::shape_error,
                        says("2x2 and the right is 2x3"));
  BOOST_TEST(holds(p, {{1, 2}, {3, 4}}));
}

BOOST_FIXTURE_TEST_CASE(a_scaled_sum_takes_no_temporary_and_no_further_kernel, operands) {
  matrix<float> c(2, 2);
  const tilia::plan bare = tilia::plan_of([&] { c = prod(p, q); });
  const tilia::plan sum = tilia::plan_of([&] { c = 2 * prod(3 * p, trans(q)) - c; });
  BOOST_TEST(sum.kernels == bare.kernels);
  BOOST_TEST(sum.temporaries == 0U);
  BOOST_TEST(holds(c, {{83, 116}, {191, 268}}));
}

BOOST_AUTO_TEST_CASE(the_global_locale_neither_reaches_the_kernels_nor_changes) {
  struct german : std::numpunct<char> {
    char do_decimal_point() const override { return ','; }
    char do_thousands_sep() const override { return '.'; }
    std::string do_grouping() const override { return "\3"; }
  };
  const std::locale chosen(std::locale::classic(), new german);
  const std::locale before = std::locale::global(chosen);
  std::atomic<bool> done{false};
  auto stayed = std::async(std::launch::async, [&] {
    while (!done && std::locale() == chosen)
      std::this_thread::yield();
    return std::locale() == chosen;
  });
  const auto [p, q] = operands();
  const matrix<double, tilia::column_major> c = 0.5 * prod(p, q);
  done = true;
  BOOST_TEST(stayed.get());
  std::locale::global(before);
  BOOST_TEST(holds(c, {{9.5, 11}, {21.5, 25}}));
}

BOOST_FIXTURE_TEST_CASE(tiny_statements_on_the_host_launch_nothing, operands) {
  const tilia::scoped_settings defaults({});
  BOOST_TEST(tilia::plan_of([&] { p = prod(p, q) + p; }).kernels.empty());
  BOOST_TEST(holds(p, {{20, 24}, {46, 54}}));
}

BOOST_AUTO_TEST_CASE(a_repeated_product_takes_its_new_operands_and_factors) {
  const tilia::scoped_settings scope(on_device.settings);
  for (std::size_t turn = 0; turn < 8; ++turn) {
    const rows<float> a = pattern<float>(9, 700, turn);
    const rows<float> b = pattern<float>(700, 11, turn + 1);
    const float factor = turn < 4 ? 2 : 3;
    rows<float> expected = loop_product(a, b);
    float total = 0;
    for (auto& line : expected)
      for (float& entry : line)
        total += entry *= factor;
    const tilia::matrix<float> c = factor * prod(matrix_of(a), matrix_of(b));
    BOOST_TEST(holds(c, expected));
    BOOST_TEST(static_cast<float>(sum(c)) == total);
  }
}

BOOST_AUTO_TEST_SUITE_END()
