// What the uBLAS layer promises beyond uBLAS. tests/conversion compares the rest with the original.
#include "support/host_and_device.hpp"
#include "support/rows.hpp"

#include <tilia/ublas.hpp>

#include <future>
#include <random>

BOOST_AUTO_TEST_SUITE(ublas_layer)

using namespace tests;

namespace {

using dense = tilia::ublas::matrix<double>;
using line = tilia::ublas::vector<double>;

template <class M> bool is_exposed(const M& m) { return m.owner().memory->exposed(); }

template <class M> rows<double> elements_of(const M& m) {
  return tabulate<double>(m.size1(), m.size2(),
                          [&](std::size_t i, std::size_t j) { return m(i, j); });
}

} // namespace

BOOST_AUTO_TEST_CASE(a_matrix_is_the_librarys_until_an_element_is_referred_to) {
  on_host_and_device([] {
    constexpr std::size_t n = 200;
    const dense a(n, n, 2);
    dense b = a + a;
    b -= prod(a, tilia::ublas::identity_matrix<double>(n));
    tilia::ublas::permutation_matrix<> pivots(n);
    dense factors = b;
    BOOST_TEST(lu_factorize(factors, pivots) == 2U);
    BOOST_TEST(norm_inf(b) == 400);
    BOOST_TEST(!(is_exposed(a) || is_exposed(b) || is_exposed(factors)));

    const double& seen = std::as_const(b)(7, 8);
    BOOST_TEST(seen == 2);
    b = 3 * b;
    BOOST_TEST(seen == 6);
    *(row(factors, 1).begin() + 1) = 1;
    double* const entries = b.data().begin();
    entries[1] = 1000;
    BOOST_TEST(sum(row(b + a, 0)) == 8 * n + 994);
    BOOST_TEST(norm_1(row(factors, 1)) == 2);
  });
}

BOOST_AUTO_TEST_CASE(threads_may_be_the_first_to_refer_to_elements_at_once) {
  const tilia::scoped_settings on_device({tilia::product_method::automatic, 0});
  dense a = 2 * dense(300, 300, 1);
  const auto add_row_numbers = [&](std::size_t first) {
    for (std::size_t i = first; i < a.size1(); i += 2)
      a(i, 0) += static_cast<double>(i);
  };
  auto other = std::async(std::launch::async, add_row_numbers, 0);
  add_row_numbers(1);
  other.get();
  BOOST_TEST(sum(column(a, 0)) == 600 + 299 * 150);
}

BOOST_AUTO_TEST_CASE(elements_follow_a_matrix_to_its_new_storage) {
  for (const std::size_t n : {2U, 40U}) {
    dense a(n, n, 1);
    dense b(n + 1, n, 2);
    const auto kept = row(a, 1);
    a(1, 1) = 5;
    a.swap(b);
    BOOST_TEST(elements_of(a) == filled(n + 1, n, 2.));
    BOOST_TEST(kept(1) == 2);
    a = trans(b);
    b = dense(1, 3, 7);
    const dense moved = std::move(a);
    BOOST_TEST(moved(1, 1) + b(0, 2) == 12);
    BOOST_CHECK_THROW(a(0, 0), tilia::shape_error); // NOLINT(bugprone-use-after-move)
    BOOST_CHECK_THROW(b(1, 0), tilia::shape_error);
    BOOST_CHECK_THROW(b(0, 3), tilia::shape_error);
  }
}

BOOST_AUTO_TEST_CASE(a_tiny_matrix_begins_as_zeros_and_outlives_its_name_in_a_formula) {
  const auto doubled = [] { return 2 * dense(2, 2, 3); }();
  static_cast<void>(dense(2, 2, 9));
  const dense fresh(2, 2);
  BOOST_TEST(elements_of(fresh) == filled(2, 2, 0.));
  BOOST_TEST(elements_of(dense(doubled)) == filled(2, 2, 6.));
}

BOOST_AUTO_TEST_CASE(small_statements_are_refused_and_overlap_as_large_ones) {
  on_host_and_device([] {
    line x(4);
    x <<= 1, 2, 3, 4;
    subrange(x, 1, 4) = 2 * subrange(x, 0, 3);
    BOOST_TEST(holds(tilia::vector<double>(x), {1, 2, 4, 6}));
    BOOST_CHECK_THROW(x = x + line(3), tilia::shape_error);
    BOOST_CHECK_THROW(x = prod(dense(4, 3), x), tilia::shape_error);
    BOOST_CHECK_THROW(subslice(x, 0, 0, 4) = -x, tilia::shape_error);
    BOOST_CHECK_THROW((x <<= 1, 2, 4, 6, 8), tilia::shape_error);
    line y(4, NAN);
    y = prod(dense(4, 4, 1), x) + 0 * y;
    BOOST_TEST(sum(y) == 52);
    BOOST_TEST(norm_2(1e200 * subrange(line(x + line(4, 2)), 0, 2)) == 5e200,
               boost::test_tools::tolerance(1e-15));
  });
}

BOOST_AUTO_TEST_CASE(proxies_of_every_kind_swap_their_entries) {
  tilia::ublas::mapped_matrix<double> sparse(2, 2);
  sparse(0, 1) = 1;
  tilia::ublas::matrix_row top(sparse, 0);
  tilia::ublas::matrix_row bottom(sparse, 1);
  std::swap(top, bottom);
  BOOST_TEST(elements_of(sparse) == (rows<double>{{0, 0}, {0, 1}}));
  auto left = column(sparse, 0);
  auto right = column(sparse, 1);
  std::swap(left, right);
  BOOST_TEST(elements_of(sparse) == (rows<double>{{0, 0}, {1, 0}}));
}

BOOST_AUTO_TEST_CASE(factors_with_pivots_solve_from_the_left_too) {
  dense a(3, 3);
  a <<= 0, 1, 2, 1, 0, 4, 8, 2, 1;
  line x(3);
  x <<= 26, 7, 13; // (1, 2, 3) times that
  tilia::ublas::permutation_matrix<> pivots(3);
  lu_factorize(a, pivots);
  lu_substitute(x, a, pivots);
  BOOST_TEST(norm_inf(x - tilia::vector<double>{1, 2, 3}) < 1e-14);
}

using sparse_kinds = std::tuple<tilia::ublas::compressed_matrix<double>,
                                tilia::ublas::coordinate_matrix<double, tilia::column_major, 1>,
                                tilia::ublas::generalized_vector_of_vector<double>>;

BOOST_AUTO_TEST_CASE_TEMPLATE(a_sparse_product_sees_every_change, Sparse, sparse_kinds) {
  constexpr std::size_t m = 7;
  constexpr std::size_t n = 5;
  std::mt19937 random(3);
  Sparse a(m, n);
  rows<double> expected = filled(m, n, 0.);
  const rows<double> factor = pattern<double>(n, 2);
  for (int turn = 0; turn < 200; ++turn) {
    const std::size_t i = random() % m;
    const std::size_t j = random() % n;
    double* const stored = turn > 100 ? a.find_element(i, j) : nullptr;
    BOOST_TEST(elements_of(dense(prod(a, matrix_of(factor)))) == loop_product(expected, factor));
    if (stored != nullptr) {
      expected[i][j] = ++*stored;
    } else if (turn % 7 == 0) {
      row(a, i) = tilia::ublas::unit_vector<double>(n, j);
      expected[i].assign(n, 0);
      expected[i][j] = 1;
    } else if (turn % 3 == 0) {
      a.erase_element(i, j);
      expected[i][j] = 0;
    } else {
      expected[i][j] = a(i, j) += turn;
    }
  }
  BOOST_CHECK_THROW(a(m, 0) = 1, tilia::shape_error);
  BOOST_CHECK_THROW(a += dense(m, m), tilia::shape_error);
  BOOST_TEST(elements_of(a) == expected);

  tilia::sparse_matrix<double> own;
  tilia::copy(a, own);
  tilia::copy(trans(own), a);
  a.resize(n, 3);
  expected.resize(3);
  BOOST_TEST(elements_of(a) == transposed(expected));
}

BOOST_AUTO_TEST_SUITE_END()
