#include "support/rows.hpp"
#include "support/ways.hpp"

#include <limits>

BOOST_AUTO_TEST_SUITE(views)

using namespace tests;
using tilia::matrix;
using tilia::range;
using tilia::slice;

BOOST_AUTO_TEST_CASE_TEMPLATE(views_of_views_name_the_right_entries, Layout, layouts) {
  on_host_and_device([] {
    matrix<int, Layout> a{{1, 2, 3, 4}, {5, 6, 7, 8}, {9, 10, 11, 12}};
    const auto reversed = project(a, slice(2, -1, 3), slice(3, -2, 2));
    BOOST_TEST(holds(matrix<int>(reversed), {{12, 10}, {8, 6}, {4, 2}}));
    BOOST_TEST(holds(matrix<int>(subrange(trans(reversed), 1, 2, 1, 3)), {{6, 2}}));
    BOOST_TEST(holds(matrix<int>(subslice(a, 1, 0, 2, 0, 1, 2)), {{5, 6}, {5, 6}}));
    trans(reversed)(1, 0) = 0;
    BOOST_TEST(a(2, 1) == 0);
  });
}

BOOST_AUTO_TEST_CASE_TEMPLATE(only_the_target_changes, Layout, layouts) {
  by_every_method([] {
    rows<float> expected = filled(11, 13, -7.F);
    auto all = matrix_of<Layout>(expected);
    subrange(all, 1, 3, 1, 3) = matrix<float>{{1, 2}, {3, 4}};
    subrange(all, 1, 3, 9, 11) = matrix<float>{{5, 6}, {7, 8}};
    expected = rows_of(all);
    const tilia::plan done = tilia::plan_of([&] {
      subrange(all, 2, 4, 5, 7) = prod(subrange(all, 1, 3, 1, 3), subrange(all, 1, 3, 9, 11));
    });
    expected[2][5] = 19, expected[2][6] = 22, expected[3][5] = 43, expected[3][6] = 50;
    BOOST_TEST(holds(all, expected));
    BOOST_TEST(done.temporaries == 0U);
  });
}

BOOST_AUTO_TEST_CASE_TEMPLATE(a_strided_target_keeps_its_gaps, Layout, layouts) {
  on_host_and_device([] {
    matrix<float, Layout> c(3, 4);
    project(c, range(0, 2), slice(0, 2, 2)) =
        prod(trans(matrix<float>{{1, 2}}), matrix<float>{{3, 4}});
    BOOST_TEST(holds(c, {{3, 0, 4, 0}, {6, 0, 8, 0}, {0, 0, 0, 0}}));
  });
}

BOOST_AUTO_TEST_CASE(a_view_of_a_formula_has_that_part_of_its_value) {
  on_host_and_device([] {
    const matrix<float> p{{1, 2}, {3, 4}};
    const matrix<float> q{{5, 6}, {7, 8}};
    BOOST_TEST(holds(matrix<float>(trans(prod(p, q) + p)), {{20, 46}, {24, 54}}));
    BOOST_TEST(holds(matrix<float>(subrange(prod(p, q), 1, 2, 0, 2)), {{43, 50}}));
    BOOST_TEST(holds(matrix<float>(subslice(prod(p, q), 1, 0, 2, 1, -1, 2)), {{50, 43}, {50, 43}}));
    BOOST_TEST(prod(p, q)(1, 0) == 43);
  });
}

BOOST_AUTO_TEST_CASE(a_kept_view_follows_its_matrix) {
  matrix<float> p{{1, 2}, {3, 4}};
  matrix<float> q{{5, 6}, {7, 8}};
  const auto top = subrange(p, 0, 1, 0, 2);
  swap(p, q);
  BOOST_TEST(holds(matrix<float>(top), {{5, 6}}));
  std::swap(p, q);
  p = prod(p, q);
  BOOST_TEST(holds(matrix<float>(top), {{19, 22}}));
  p = matrix<float>{{1}};
  BOOST_CHECK_EXCEPTION(q = top, tilia::shape_error, says("inside 1x1"));
}

BOOST_AUTO_TEST_CASE(a_kept_expression_keeps_its_operands_alive) {
  const matrix<float> q{{5, 6}, {7, 8}};
  const auto make = [] { return matrix<float>{{1, 2}, {3, 4}}; };
  const auto e = prod(make(), q);
  const matrix<float> decoy{{9, 9}, {9, 9}};
  BOOST_TEST(holds(matrix<float>(e), {{19, 22}, {43, 50}}));
}

BOOST_AUTO_TEST_CASE(bad_views_are_refused_and_change_nothing) {
  constexpr std::size_t huge = std::numeric_limits<std::size_t>::max();
  const rows<float> before = pattern<float>(4, 4);
  auto a = matrix_of(before);
  const matrix<float> p{{1, 2}, {3, 4}};
  BOOST_CHECK_EXCEPTION(subrange(a, 0, 3, 0, 3) = p, tilia::shape_error,
                        says("2x2 and the destination is 3x3"));
  BOOST_CHECK_THROW(subrange(a, 3, 5, 0, 2) = p, tilia::shape_error);
  BOOST_CHECK_THROW(subrange(a, 2, 0, 0, 2), tilia::shape_error);
  BOOST_CHECK_THROW(subslice(a, 0, -1, 2, 0, 1, 2) = p, tilia::shape_error);
  BOOST_CHECK_THROW(subslice(a, huge, 1, 2, 0, 1, 2) = p, tilia::shape_error);
  BOOST_CHECK_THROW(subslice(a, 0, std::ptrdiff_t{1} << 62, 5, 0, 1, 2).size1(),
                    tilia::shape_error);
  BOOST_CHECK_EXCEPTION(subslice(a, 0, 0, 2, 0, 1, 2) = p, tilia::shape_error,
                        says("same element"));
  BOOST_TEST(holds(a, before));
}

BOOST_AUTO_TEST_CASE(a_refused_swap_or_rotation_changes_nothing) {
  tilia::matrix<float> m{{1, 2.5}, {3, 4}};
  tilia::vector<float> y{8, 9};
  BOOST_CHECK_EXCEPTION(swap(row(m, 0), subslice(y, 0, 0, 2)), tilia::shape_error, says("swap: "));
  BOOST_CHECK_THROW(plane_rotation(subslice(y, 0, 0, 2), row(m, 0), 0, 1), tilia::shape_error);
  tilia::vector<tilia::residue> r({1, 2}, tilia::modulus(7));
  BOOST_CHECK_THROW(swap(row(m, 0), subrange(r, 0, 2)), tilia::modulus_error);
  BOOST_TEST(holds(m, {{1, 2.5}, {3, 4}}));
  BOOST_TEST(holds(y, {8, 9}));
}

BOOST_AUTO_TEST_SUITE_END()
