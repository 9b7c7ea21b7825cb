#include "support/rows.hpp"
#include "support/ways.hpp"

#include <limits>
#include <type_traits>
#include <utility>

BOOST_AUTO_TEST_SUITE(matrices)

using namespace tests;
using tilia::matrix;

BOOST_AUTO_TEST_CASE_TEMPLATE(a_new_matrix_is_zeros_even_in_recycled_memory, Layout, layouts) {
  const auto nines = matrix_of(filled(5, 7, 9.F));
  for (int round = 0; round < 3; ++round) {
    matrix<float, Layout> fresh(5, 7);
    fresh += nines;
    BOOST_TEST(holds(fresh, filled(5, 7, 9.F)));
    BOOST_TEST(holds(matrix<float, Layout>(5, 7), filled(5, 7, 0.F)));
  }
}

BOOST_AUTO_TEST_CASE_TEMPLATE(a_list_gives_rows_in_either_layout, Layout, layouts) {
  const matrix<int, Layout> a{{1, 2, 3}, {4, 5, 6}};
  BOOST_TEST(holds(a, {{1, 2, 3}, {4, 5, 6}}));
  BOOST_CHECK_EXCEPTION((matrix<int, Layout>{{1, 2}, {3}}), tilia::shape_error,
                        says("row 1 has 1"));
}

BOOST_AUTO_TEST_CASE(elements_are_read_written_and_updated) {
  matrix<double> a{{1, 2}, {3, 4}};
  a(0, 0) = a(1, 1);
  a(0, 1) += 10;
  a(1, 0) *= a(1, 1);
  a(1, 1) = a(1, 0) = 7;
  swap(a(0, 0), a(0, 1));
  BOOST_TEST(holds(a, {{12, 4}, {7, 7}}));
}

BOOST_AUTO_TEST_CASE(a_kept_element_is_neither_a_number_nor_a_destination) {
  using kept = decltype(std::declval<matrix<float>&>()(0, 0));
  static_assert(std::is_convertible_v<kept, float> && std::is_assignable_v<kept, float>);
  static_assert(!std::is_convertible_v<kept&, float> && !std::is_assignable_v<kept&, float>);
  matrix<float> a{{1}};
  const auto before = a(0, 0);
  a(0, 0) = 2;
  BOOST_TEST(static_cast<float>(before) == 1);
}

BOOST_AUTO_TEST_CASE(an_element_outside_is_refused) {
  matrix<float> p{{1, 2}, {3, 4}};
  BOOST_CHECK_EXCEPTION(p(9, 9) = 1, tilia::shape_error, says("(9, 9) is outside 2x2"));
  BOOST_CHECK_THROW(std::as_const(p)(0, 2), tilia::shape_error);
  BOOST_CHECK_THROW(p(static_cast<std::size_t>(-1), 0), tilia::shape_error);
  BOOST_CHECK_THROW(prod(p, p)(2, 0), tilia::shape_error);
  BOOST_TEST(holds(p, {{1, 2}, {3, 4}}));
}

BOOST_AUTO_TEST_CASE(a_copy_is_independent_and_a_move_queues_nothing) {
  on_host_and_device([] {
    matrix<float> a{{1, 2}, {3, 4}};
    matrix<float> b = a;
    a(0, 0) = 5;
    BOOST_TEST(holds(b, {{1, 2}, {3, 4}}));
    matrix<float> c;
    BOOST_TEST(tilia::plan_of([&] { c = std::move(a); }).kernels.empty());
    BOOST_TEST(holds(c, {{5, 2}, {3, 4}}));
    a = b;
    BOOST_TEST(holds(a, {{1, 2}, {3, 4}}));
  });
}

BOOST_AUTO_TEST_CASE(a_size_beyond_all_memory_is_refused_at_once) {
  constexpr std::size_t huge = std::size_t{1} << 32;
  BOOST_CHECK_THROW(matrix<float>(huge, huge), tilia::memory_error);
  BOOST_CHECK_THROW(matrix<float>(std::numeric_limits<std::size_t>::max(), 0), tilia::memory_error);
}

BOOST_AUTO_TEST_SUITE_END()
