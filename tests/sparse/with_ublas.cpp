#include "support/rows.hpp"

#include <tilia/adapters/ublas.hpp>
#include <tilia/adapters/ublas_sparse.hpp>

#include <boost/numeric/ublas/matrix_sparse.hpp>

BOOST_AUTO_TEST_SUITE(sparse_with_ublas)

namespace {

namespace theirs = boost::numeric::ublas;
using matrices = std::tuple<theirs::compressed_matrix<double>,
                            theirs::compressed_matrix<float, theirs::column_major>,
                            theirs::mapped_matrix<double>, theirs::coordinate_matrix<double>>;

} // namespace

BOOST_AUTO_TEST_CASE_TEMPLATE(sparse_matrices_copy_both_ways, Matrix, matrices) {
  Matrix original(4, 3);
  original(3, 0) = 5;
  original(0, 2) = 2;
  original(0, 1) = -1;
  tilia::sparse_matrix<double> a;
  tilia::copy(original, a);
  BOOST_TEST(a.nonzeros() == 3U);
  BOOST_TEST(tests::holds(tilia::matrix<double>(a), {{0, -1, 2}, {0, 0, 0}, {0, 0, 0}, {5, 0, 0}}));
  Matrix back(1, 1);
  tilia::copy(a, back);
  BOOST_TEST(back.nnz() == 3U);
  for (std::size_t i = 0; i < 4; ++i)
    for (std::size_t j = 0; j < 3; ++j)
      BOOST_TEST(std::as_const(back)(i, j) == std::as_const(original)(i, j));
}

BOOST_AUTO_TEST_SUITE_END()
