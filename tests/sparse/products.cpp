#include "sparse/patterns.hpp"
#include "support/host_and_device.hpp"
#include "support/limit.hpp"

#include <tilia/adapters/eigen.hpp>

#include <thread>

BOOST_AUTO_TEST_SUITE(sparse_products)

using namespace tests;
using tilia::matrix;
using tilia::sparse_matrix;
using tilia::vector;

namespace {

template <class T> eigen_dense<T> small_numbers(Eigen::Index m, Eigen::Index n) {
  std::minstd_rand random(7);
  return eigen_dense<T>::NullaryExpr(m, n, [&] { return small_number<T>(random); });
}

template <class Ours, class Theirs> bool equals(const Ours& ours, const Theirs& theirs) {
  eigen_dense<typename Ours::value_type> copied;
  copy(ours, copied);
  return copied.rows() == theirs.rows() && copied.cols() == theirs.cols() && copied == theirs;
}

template <class T> void check_residual(const sparse_pair<T>& a) {
  const eigen_dense<T> x = small_numbers<T>(a.theirs.cols(), 1);
  const eigen_dense<T> b = small_numbers<T>(a.theirs.rows(), 1);
  const vector<T> ours_x = tilia::wrap(x.col(0));
  vector<T> r = tilia::wrap(b.col(0));
  r -= prod(a.ours, ours_x);
  BOOST_TEST(equals(r, eigen_dense<T>(b - a.theirs * x)));
}

using types = std::tuple<float, double, std::complex<float>, std::int64_t>;

} // namespace

BOOST_AUTO_TEST_CASE_TEMPLATE(products_with_vectors_are_eigens, T, types) {
  on_host_and_device([] {
    for (const sparsity kind : sparsities)
      for (const int height : {1, 33, 1500}) {
        BOOST_TEST_INFO_SCOPE("kind " << static_cast<int>(kind) << ", " << height << " rows");
        check_residual(sparse_pair<T>(kind, height));
      }
  });
}

BOOST_AUTO_TEST_CASE_TEMPLATE(products_with_matrices_are_eigens_on_either_side, Layout, layouts) {
  on_host_and_device([] {
    for (const sparsity kind : sparsities)
      for (const Eigen::Index count : {2, 37}) {
        BOOST_TEST_INFO_SCOPE("kind " << static_cast<int>(kind) << ", " << count << " columns");
        const sparse_pair<float> a(kind, 400);
        const eigen_dense<float> x = small_numbers<float>(a.theirs.cols(), count);
        const eigen_dense<float> w = small_numbers<float>(count, a.theirs.rows());
        using dense = matrix<float, Layout>;
        BOOST_TEST(
            equals(dense(prod(a.ours, dense(tilia::wrap(x)))), eigen_dense<float>(a.theirs * x)));
        BOOST_TEST(
            equals(dense(prod(dense(tilia::wrap(w)), a.ours)), eigen_dense<float>(w * a.theirs)));
      }
  });
}

BOOST_AUTO_TEST_CASE(a_residual_is_one_kernel) {
  const sparse_pair<float> a(sparsity::stencil, 500);
  const vector<float> x(503, 1);
  const vector<float> b(500, 1);
  vector<float> r = prod(a.ours, x); // which makes the slices
  const tilia::plan done = tilia::plan_of([&] { r = b - prod(a.ours, x); });
  BOOST_TEST(done.kernels == std::vector<std::string>{"sparse_product"});
  BOOST_TEST(done.temporaries == 0U);
}

BOOST_AUTO_TEST_CASE(parts_of_a_product_are_right) {
  const sparse_pair<float> a(sparsity::long_rows, 700);
  const eigen_dense<float> x = small_numbers<float>(703, 1);
  const eigen_dense<float> y = a.theirs * x;
  on_host_and_device([&] {
    const auto product = prod(a.ours, vector<float>(tilia::wrap(x.col(0))));
    BOOST_TEST(equals(vector<float>(subrange(product, 290, 611)), y.middleRows(290, 321)));
    BOOST_TEST(equals(vector<float>(subslice(product, 699, -1, 700)), y.reverse()));
    BOOST_TEST(product(391) == y(391));
    BOOST_TEST(sum(product).value() == y.sum());
  });
}

BOOST_AUTO_TEST_CASE(types_mix_as_dense_ones_do) {
  using complex = std::complex<double>;
  on_host_and_device([] {
    const sparse_matrix<int> whole(1, 2, {{0, 0, 3}, {0, 1, -1}});
    BOOST_TEST(holds(vector<double>(prod(whole, vector<double>{0.5, 0.25})), {1.25}));
    BOOST_TEST(
        holds(vector<double>(prod(sparse_matrix<double>(1, 1, {{0, 0, 0.1}}), vector<double>{1})),
              {0.1}));
    BOOST_TEST(holds(vector<complex>(prod(whole, vector<complex>{{INFINITY, 1}, {0, 1}})),
                     {{INFINITY, 2}}));
    const sparse_matrix<complex> endless(1, 2, {{0, 0, {1, 2}}, {0, 1, {INFINITY, 1}}});
    BOOST_TEST(holds(vector<complex>(row_sum(endless)), {{INFINITY, 3}}));
    const sparse_matrix<complex> z(2, 1, {{1, 0, {1, 2}}});
    BOOST_TEST(holds(vector<complex>(prod(herm(z), vector<complex>{7, 1})), {{1, -2}}));
    BOOST_TEST(holds(vector<complex>(prod(vector<complex>{7, 1}, z)), {{1, 2}}));
  });
}

BOOST_AUTO_TEST_CASE(empty_rows_give_zero_beside_a_very_long_one) {
  constexpr std::size_t n = 1000000;
  std::vector<tilia::triplet<float>> entries;
  entries.reserve(n);
  for (std::size_t j = 0; j < n; ++j)
    entries.emplace_back(3, j, 1);
  const sparse_matrix<float> a(n, n, entries);
  on_host_and_device([&] {
    vector<float> y(n, NAN);
    y = prod(a, vector<float>(n, 1));
    BOOST_TEST(y(3) == 1e6F);
    BOOST_TEST(norm_1(y).value() == 1e6F);
    y = vector<float>(3, NAN);
    y = prod(sparse_matrix<float>(3, 0), vector<float>());
    BOOST_TEST(holds(y, {0, 0, 0}));
    y = prod(sparse_matrix<float>(3, 3), vector<float>(3, NAN));
    BOOST_TEST(holds(y, {0, 0, 0}));
  });
}

BOOST_AUTO_TEST_CASE(only_stored_entries_meet_inf_and_nan) {
  const sparse_matrix<float> a(3, 3, {{0, 0, 2}, {1, 1, 3}, {2, 2, 4}, {1, 0, 0}});
  on_host_and_device([&] {
    vector<float> y = prod(a, vector<float>{INFINITY, 1, 1});
    BOOST_TEST((y(0) == INFINITY && std::isnan(y(1)) && y(2) == 4));
    y = prod(a, vector<float>{1, 1, NAN});
    BOOST_TEST((y(0) == 2 && y(1) == 3 && std::isnan(y(2))));
  });
}

BOOST_AUTO_TEST_CASE(a_product_may_overwrite_its_operand) {
  const sparse_matrix<float> a(3, 3, {{0, 1, 1}, {1, 2, 2}, {2, 0, 3}});
  on_host_and_device([&] {
    vector<float> x{1, 2, 3};
    x = prod(a, x);
    BOOST_TEST(holds(x, {2, 6, 3}));
  });
  BOOST_CHECK_EXCEPTION(vector<float>(prod(a, vector<float>(4))), tilia::shape_error,
                        says("3 and 4 must be equal"));
}

BOOST_AUTO_TEST_CASE(new_values_are_used_at_once) {
  sparse_pair<float> a(sparsity::constant_stencil, 300);
  check_residual(a);
  const sparse_pair<float> other(sparsity::stencil, 300);
  const sparse_matrix<float> old = a.ours;
  a.ours.set_values(other.ours.values());
  a.theirs = other.theirs;
  check_residual(a);
  BOOST_TEST(a.ours.data()->pattern == old.data()->pattern);
  BOOST_TEST(old(0, 0) == 4);
}

BOOST_AUTO_TEST_CASE(a_matrix_beyond_the_device_passes_through_it) {
  for (const std::size_t kibibytes : {200U, 48U}) { // then the vectors do not fit either
    const scoped_limit limit(kibibytes * kibibyte);
    for (const sparsity kind : {sparsity::scattered, sparsity::ragged})
      check_residual(sparse_pair<float>(kind, 7000));
  }
}

BOOST_AUTO_TEST_CASE(threads_share_a_matrix_and_get_the_same_bits) {
  sparse_pair<float> a(sparsity::long_rows, 900);
  a.ours.set_values(tilia::random_vector<float>(a.ours.nonzeros(), 1));
  const vector<float> x = tilia::random_vector<float>(900, 2);
  std::array<vector<float>, 2> y;
  const auto multiply = [&](std::size_t k) {
    const tilia::scoped_settings scope(on_device.settings);
    y.at(k) = prod(trans(a.ours), x);
  };
  std::thread other(multiply, 1);
  multiply(0);
  other.join();
  BOOST_TEST(all(element_equal(y[0], y[1])));
}

BOOST_AUTO_TEST_SUITE_END()
