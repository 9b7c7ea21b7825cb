#include "files/scratch.hpp"
#include "sparse/patterns.hpp"
#include "support/host_and_device.hpp"

#include <tilia/adapters/eigen_sparse.hpp>

#include <numeric>
#include <sstream>

BOOST_AUTO_TEST_SUITE(sparse_matrices)

using namespace tests;
using tilia::matrix;
using tilia::vector;
using sparse = tilia::sparse_matrix<double>;
using by_rows = Eigen::SparseMatrix<double, Eigen::RowMajor>;

namespace {

template <class T> std::string text_of(const tilia::sparse_matrix<T>& a) {
  return (std::ostringstream() << a).str();
}

std::size_t bandwidth(const sparse& a) {
  std::size_t widest = 0;
  for (const tilia::triplet<double>& entry : a)
    widest =
        std::max(widest, std::max(entry.row, entry.column) - std::min(entry.row, entry.column));
  return widest;
}

} // namespace

BOOST_AUTO_TEST_CASE(triplets_come_in_any_order_and_repeats_add) {
  const sparse a(3, 3, {{2, 0, 5}, {0, 2, 2}, {0, 0, 1}, {2, 0, -7}, {1, 1, 3}, {0, 2, 4}});
  BOOST_TEST(text_of(a) == "[3,3]{(0,0):1,(0,2):6,(1,1):3,(2,0):-2}");
  BOOST_TEST(holds(vector<double>(prod(a, vector<double>{1, 10, 100})), {601, 30, -2}));
  BOOST_TEST(a(0, 2) == 6);
  BOOST_TEST(a(1, 2) == 0);
  BOOST_CHECK_THROW(a(3, 0), tilia::shape_error);
}

BOOST_AUTO_TEST_CASE(compressed_rows_and_dense_matrices_convert) {
  const sparse a(3, 2, std::vector{0, 3, 3, 4}, std::vector<unsigned>{1, 0, 1, 0},
                 std::vector<double>{1, 2, 4, 0});
  BOOST_TEST(text_of(a) == "[3,2]{(0,0):2,(0,1):5,(2,0):0}");
  BOOST_TEST(text_of(sparse(3, 2, a.row_starts(), a.column_indices(), a.values())) == text_of(a));
  matrix<double, tilia::column_major> dense = a;
  BOOST_TEST(holds(dense, {{2, 5}, {0, 0}, {0, 0}}));
  dense = trans(a);
  BOOST_TEST(text_of(sparse(2 * dense)) == "[2,3]{(0,0):4,(1,0):10}");
  BOOST_TEST(text_of(tilia::sparse_matrix<int>(a / 2)) == "[3,2]{(0,0):1,(0,1):2,(2,0):0}");
  BOOST_TEST(text_of(sparse_diagonal(vector<float>{7, 0})) == "[2,2]{(0,0):7,(1,1):0}");
}

BOOST_AUTO_TEST_CASE(bad_entries_are_named_and_change_nothing) {
  using tilia::shape_error;
  BOOST_CHECK_EXCEPTION(sparse(2, 2, {{0, 0, 1}, {2, 0, 1}}), shape_error,
                        says("entry 1 is at (2, 0)"));
  BOOST_CHECK_EXCEPTION(sparse(2, 2, {{0, -1, 1}}), shape_error, says("(0, -1)"));
  BOOST_CHECK_EXCEPTION(sparse(1, std::size_t{1} << 31), tilia::memory_error,
                        says("at most 2147483647"));
  BOOST_CHECK_EXCEPTION(sparse(2, 2, {0, 1}, {0}, {1}), shape_error, says("need 3 row starts"));
  BOOST_CHECK_EXCEPTION(sparse(2, 2, {1, 1, 2}, {0}, {1}), shape_error, says("run from 1 to 2"));
  BOOST_CHECK_EXCEPTION(sparse(2, 2, {0, 9, 1}, {0}, {1}), shape_error,
                        says("row start 2 is less"));
  BOOST_CHECK_EXCEPTION(sparse(2, 2, {0, 0, 1}, {2}, {1}), shape_error, says("(1, 2)"));
  sparse a(2, 3, {{1, 1, 5}});
  BOOST_CHECK_EXCEPTION(a.set_values(vector<double>(2)), shape_error, says("stores 1 entries"));
  BOOST_CHECK_THROW(a += trans(a), shape_error);
  BOOST_CHECK_THROW(a = prod(a, a), shape_error);
  BOOST_CHECK_THROW(a = subrange(a, 0, 3, 0, 1), shape_error);
  BOOST_CHECK_THROW(a = project(a, std::vector{0}, std::vector{3}), shape_error);
  BOOST_CHECK_THROW(reverse_cuthill_mckee(a), shape_error);
  BOOST_TEST(text_of(a) == "[2,3]{(1,1):5}");
}

BOOST_AUTO_TEST_CASE(a_matrix_may_be_its_own_operand) {
  const sparse original(3, 3, {{0, 1, 1}, {1, 2, 2}, {2, 0, 3}});
  sparse a = original;
  a = prod(a, a);
  BOOST_TEST(holds(matrix<double>(a), {{0, 0, 2}, {6, 0, 0}, {0, 3, 0}}));
  a = original;
  a += trans(a);
  BOOST_TEST(holds(matrix<double>(a), {{0, 1, 3}, {1, 0, 2}, {3, 2, 0}}));
}

BOOST_AUTO_TEST_CASE(sums_and_parts_are_eigens) {
  const tilia::scoped_settings defaults({});
  for (const sparsity kind : sparsities) {
    BOOST_TEST_INFO_SCOPE("kind " << static_cast<int>(kind));
    const sparse_pair<double> a(kind, 1200);
    const sparse_pair<double> b(kind, 1200, 2);
    const by_rows turned = b.theirs.transpose();
    BOOST_TEST(are_same(a.ours, by_rows(a.theirs)));
    BOOST_TEST(are_same(2 * a.ours - b.ours / 4, by_rows(2 * a.theirs - b.theirs / 4)));
    BOOST_TEST(
        are_same(subrange(a.ours, 3, 900, 50, 1100), by_rows(a.theirs.block(3, 50, 897, 1050))));

    const Eigen::VectorXd sums = a.theirs * Eigen::VectorXd::Ones(a.theirs.cols());
    const Eigen::VectorXd diagonal = a.theirs.diagonal();
    BOOST_TEST(holds(vector<double>(row_sum(a.ours)), {sums.begin(), sums.end()}));
    BOOST_TEST(holds(diag(a.ours), {diagonal.begin(), diagonal.end()}));
    BOOST_TEST(norm_1(b.ours).value() ==
               (turned.cwiseAbs() * Eigen::VectorXd::Ones(1200)).maxCoeff());
    BOOST_TEST(norm_frobenius(a.ours).value() == a.theirs.norm(),
               boost::test_tools::tolerance(1e-13));
  }
}

BOOST_AUTO_TEST_CASE(indices_may_repeat_and_run_backwards) {
  const sparse a(2, 3, {{0, 0, 1}, {0, 2, 2}, {1, 1, 3}});
  BOOST_TEST(holds(matrix<double>(project(a, std::vector{1, 0, 0}, vector<int>{2, 1, 2})),
                   {{0, 3, 0}, {2, 0, 2}, {2, 0, 2}}));
  BOOST_TEST(holds(matrix<double>(project(a, tilia::range::all(), tilia::slice(2, -2, 2))),
                   {{2, 1}, {0, 0}}));
  BOOST_TEST(holds(diag(a, 2), {2}));
}

BOOST_AUTO_TEST_CASE(a_shuffled_grid_gets_its_band_back) {
  const tilia::scoped_settings defaults({});
  constexpr std::size_t width = 9;
  constexpr std::size_t n = 60 * width;
  std::vector<tilia::triplet<double>>
      links; // one way only, in two parts, and some points have none
  for (std::size_t i = 0; i + 2 * width < n; ++i) {
    if (i % width != 0)
      links.emplace_back(i, i - 1, 1);
    if (i / width != 30)
      links.emplace_back(i, i + width, 1);
  }
  const vector<std::int64_t> shuffle = tilia::random_permutation(n, 1);
  const sparse a = project(sparse(n, n, links), shuffle, shuffle);
  const vector<std::int64_t> order = reverse_cuthill_mckee(a);
  BOOST_TEST(all(element_equal(sort(order), sort(shuffle))));
  BOOST_TEST(bandwidth(a) > n / 2);
  BOOST_TEST(bandwidth(project(a, order, order)) < 2 * width);
}

BOOST_AUTO_TEST_CASE(eigens_matrices_copy_both_ways) {
  const sparse_pair<double> a(sparsity::ragged, 300);
  sparse ours;
  copy(a.theirs.transpose(), ours);
  BOOST_TEST(are_same(ours, by_rows(a.theirs.transpose())));
  Eigen::SparseMatrix<float> theirs;
  copy(a.ours, theirs);
  BOOST_TEST(are_same(a.ours, by_rows(theirs.cast<double>())));
  Eigen::SparseMatrix<double, Eigen::RowMajor, std::int16_t> narrow;
  BOOST_CHECK_THROW(copy(sparse(1, 40000), narrow), tilia::shape_error);
}

BOOST_AUTO_TEST_CASE(matrix_market_files_load_and_save) {
  const scratch_file file(
      "a.mtx",
      "%%MatrixMarket matrix coordinate real skew-symmetric\r\n%\r\n3 3 2\r\n3 1 0.1\r\n2 1 0\r\n");
  auto a = file.loaded<sparse>();
  BOOST_TEST(text_of(a) == "[3,3]{(0,1):-0,(0,2):-0.1,(1,0):0,(2,0):0.1}");
  const tilia::sparse_matrix<std::complex<float>> z(2, 5, {{1, 4, {1.F / 3, -2}}});
  save(file.path(), z);
  BOOST_TEST(file.bytes() ==
             "%%MatrixMarket matrix coordinate complex general\n2 5 1\n2 5 0.33333334 -2.0\n");
  BOOST_TEST(file.loaded<tilia::sparse_matrix<std::complex<float>>>()(1, 4) == z(1, 4));

  file.write("%%MatrixMarket matrix array real general\n2 1\n0\n7\n");
  load(file.path(), a);
  file.write("%%MatrixMarket matrix coordinate real general\n2000000000 2 1\n1 1 1\n");
  BOOST_CHECK_EXCEPTION(load(file.path(), a), tilia::memory_error, says("line 2"));
  file.write("%%MatrixMarket matrix coordinate real general\n2 2 1\n3 1 1\n");
  BOOST_CHECK_EXCEPTION(load(file.path(), a), tilia::format_error, says("line 3"));
  BOOST_CHECK_EXCEPTION(save(scratch_file("a.csv").path(), a), tilia::format_error, says(".mtx"));
  BOOST_TEST(text_of(a) == "[2,1]{(1,0):7}");
}

BOOST_AUTO_TEST_CASE(transposing_again_and_again_keeps_no_chain) {
  const tilia::sparse_matrix<std::complex<float>> a(2, 3, {{0, 2, {1, 2}}});
  BOOST_TEST(trans(trans(a)).data() == a.data());
  auto b = a;
  for (int turn = 0; turn < 20; ++turn)
    b = herm(b);
  const std::weak_ptr<const void> last = b.data();
  BOOST_TEST(b(0, 2) == a(0, 2));
  b = a;
  BOOST_TEST(last.expired());
}

BOOST_AUTO_TEST_CASE(a_product_with_few_terms_needs_no_array_as_long_as_a_row) {
  const sparse a(1, 2, {{0, 0, 2}, {0, 1, 3}});
  const sparse b(2, 2000000000, {{0, 1999999999, 5}, {1, 7, 1}, {1, 1999999999, 1}});
  BOOST_TEST(text_of(prod(a, b)) == "[1,2000000000]{(0,7):3,(0,1999999999):13}");
  BOOST_TEST(text_of(subrange(b, 1, 2, 5, 9)) == "[1,4]{(0,2):1}");
}

BOOST_AUTO_TEST_CASE(other_types_and_spellings_are_taken) {
  tilia::sparse_matrix<float> a(2, 2, {{0, 1, 1}, {1, 0, 1}});
  tilia::sparse_matrix<float> b;
  a.set_values(std::vector<double>{2, 3});
  swap(a, b);
  const matrix<double> dense = project(b, 1 - vector<int>{0, 1}, tilia::range::all());
  BOOST_TEST(holds(tilia::prod<matrix<double>>(b, dense), {{0, 4}, {9, 0}}));
  BOOST_CHECK_EXCEPTION(matrix<double>(prod(matrix<double>(2, 4), sparse(3, 5))),
                        tilia::shape_error, says("2x4 and the right is 3x5"));
  const scratch_file file(
      "a.mtx",
      "%%MatrixMarket matrix coordinate integer general\n1 1 2\n1 1 2000000000\n1 1 2000000000\n");
  BOOST_CHECK_EXCEPTION(file.loaded<tilia::sparse_matrix<int>>(), tilia::format_error,
                        says("line 4"));
  BOOST_TEST(file.loaded<sparse>()(0, 0) == 4e9);
}

BOOST_AUTO_TEST_CASE(transposes_and_products_are_eigens) {
  on_host_and_device([] {
    for (const sparsity kind : sparsities) {
      BOOST_TEST_INFO_SCOPE("kind " << static_cast<int>(kind));
      const sparse_pair<double> a(kind, 1200);
      const sparse_pair<double> b(kind, 1200, 2);
      const by_rows turned = b.theirs.transpose();
      BOOST_TEST(are_same(trans(b.ours), turned));
      const sparse product = prod(a.ours, trans(b.ours));
      BOOST_TEST(are_same(product, by_rows(by_rows(a.theirs) * turned)));
      const sparse again = prod(-a.ours, trans(b.ours));
      BOOST_TEST(again.data()->pattern == product.data()->pattern);
      BOOST_TEST(are_same(again, by_rows(-by_rows(a.theirs) * turned)));
    }
  });
}

BOOST_AUTO_TEST_CASE(a_product_may_have_rows_of_any_length) {
  on_host_and_device([] {
    for (const std::size_t n : {0U, 30U, 700U, 5000U}) {
      const sparse outer =
          prod(sparse(matrix<double>{{2}, {0}, {3}}), sparse(matrix<double>(1, n, 1)));
      BOOST_TEST(outer.nonzeros() == 2 * n);
      BOOST_TEST(holds(vector<double>(row_sum(outer)),
                       {2. * static_cast<double>(n), 0, 3. * static_cast<double>(n)}));
    }
  });
}

BOOST_AUTO_TEST_SUITE_END()
