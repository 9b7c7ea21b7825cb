// Every variant of the portable gpu kernels, at sizes that a simulator can run. Under Oclgrind
// these are also checked for races, and for accesses outside their buffers.
#include "sparse/patterns.hpp"
#include "support/limit.hpp"
#include "support/modular.hpp"
#include "support/ways.hpp"

BOOST_AUTO_TEST_SUITE(small_kernels)

using namespace tests;

namespace {

template <class T, class LayoutA, class LayoutB>
void check_update(std::size_t m, std::size_t n, std::size_t k) {
  const rows<T> ab = loop_product(pattern<T>(m, k), pattern<T>(k, n, 1));
  auto c = matrix_of(ab);
  c = 3 * c -
      2 * prod(matrix_of<LayoutA>(pattern<T>(m, k)), matrix_of<LayoutB>(pattern<T>(k, n, 1)));
  BOOST_TEST(holds(c, ab));
}

using reals = std::tuple<float, double>;

} // namespace

BOOST_AUTO_TEST_CASE_TEMPLATE(portable_products_keep_to_their_buffers, T, reals) {
  const std::vector<way> portable{{"direct", {tilia::product_method::direct, 0}},
                                  {"packed", {tilia::product_method::packed, 0}}};
  in_each(portable, [](const way& /*chosen*/) {
    check_update<T, tilia::row_major, tilia::row_major>(35, 7, 19);
    check_update<T, tilia::column_major, tilia::column_major>(37, 65, 35);
    check_update<T, tilia::row_major, tilia::column_major>(131, 67, 17);
    check_update<T, tilia::column_major, tilia::row_major>(3, 5, 261);
    check_update<T, tilia::row_major, tilia::row_major>(5, 131, 21);
    check_update<T, tilia::column_major, tilia::column_major>(131, 5, 21);
  });
}

BOOST_AUTO_TEST_CASE_TEMPLATE(streaming_kernels_keep_to_their_buffers, Layout, layouts) {
  const rows<double> entries = pattern<double>(70, 67);
  const auto a = matrix_of<Layout>(entries);
  tilia::matrix<double> c(70, 67);
  c += 2 * a - matrix_of(entries);
  BOOST_TEST(holds(c, entries));
  const tilia::vector<double> sums = prod(a, tilia::scalar_vector<double>(67));
  BOOST_TEST(holds(sums, transposed(loop_product(entries, filled(67, 1, 1.)))[0]));
  BOOST_TEST(sum(element_prod(a, c) - element_prod(a, a)).value() == 0);

  const tilia::vector<int> ones(20000, 1);
  BOOST_TEST(sum(ones).value() == 20000);
  const tilia::vector<int> counts = inclusive_scan(subrange(ones, 0, 9000));
  BOOST_TEST(counts(8999) == 9000);
}

BOOST_AUTO_TEST_CASE(sorts_and_scatters_keep_to_their_buffers) {
  const tilia::scoped_settings scope(on_device.settings);
  const tilia::vector<int> descending = tilia::linspace(4199, 0, 4200);
  BOOST_TEST(all(element_equal(argsort(descending), descending)));
  const tilia::vector<int> labels = subrange(descending, 3100, 4200) / 1090;
  tilia::matrix<int> counts(2, 3);
  project(counts, labels, tilia::range::all()) +=
      project(tilia::matrix<int>(2, 3, 1), labels, tilia::range::all());
  BOOST_TEST(holds(counts, {{1090, 1090, 1090}, {10, 10, 10}}));
}

BOOST_AUTO_TEST_CASE(passes_over_rows_keep_to_their_buffers) {
  for (const std::size_t n : {std::size_t{7}, std::size_t{1030}}) {
    tilia::matrix<float> z = tilia::random_matrix<float>(5000 / n, n, 1);
    z = row_softmax(z);
    BOOST_TEST(norm_inf(row_sum(z) - 1) < 1e-5F);
  }
}

BOOST_AUTO_TEST_CASE(exact_kernels_keep_to_their_buffers) {
  for (const word p : {word{251}, word{4294967311}}) {
    const rows<word> a = random_below(p, 9, 19, 1);
    const rows<word> b = random_below(p, 19, 7, 2);
    BOOST_TEST((values_of(prod(modulo(p, a), modulo(p, b))) == product_modulo(a, b, p)));
  }
  BOOST_TEST(determinant(residues({{0, 0, 0}, {0, 2, 0}, {3, 0, 1}}, tilia::modulus(7))) == 0);
}

BOOST_AUTO_TEST_CASE(sparse_products_keep_to_their_buffers) {
  for (const sparsity kind : sparsities) {
    const sparse_pair<float> a(kind, kind == sparsity::far_apart ? 70 : 270);
    const Eigen::VectorXf sums = a.theirs * Eigen::VectorXf::Ones(a.theirs.cols());
    const tilia::vector<float> ours = row_sum(a.ours);
    BOOST_TEST(holds(ours, {sums.begin(), sums.end()}));
    if (kind == sparsity::long_rows)
      BOOST_TEST(all(element_equal(prod(a.ours, tilia::matrix<float>(a.ours.size2(), 9, 1)),
                                   each_column(ours))));
  }
}

BOOST_AUTO_TEST_CASE(tiles_keep_to_their_buffers) {
  const scoped_limit limit(40 * kibibyte);
  check_update<float, tilia::row_major, tilia::row_major>(61, 47, 119);
}

BOOST_AUTO_TEST_CASE(factorizations_keep_to_their_buffers) {
  // Each solves for a column of ones. The tall matrix is shared among work-groups.
  const auto solves = [](const auto& factors, const tilia::matrix<float>& a) {
    const tilia::vector<float> ones(a.size2(), 1);
    return norm_inf(factors.solve(prod(a, ones)) - ones) < 1e-4F;
  };
  const tilia::matrix<float> r = tilia::random_matrix<float>(35, 35, 1);
  const tilia::matrix<float> a = r + trans(r) + 9 * tilia::identity_matrix<float>(35);
  const tilia::matrix<float> reversed = subslice(a, 34, -1, 35, 0, 1, 35);
  const tilia::matrix<float> tall = tilia::random_matrix<float>(1100, 3, 2);
  BOOST_TEST(solves(lu(reversed), reversed));
  BOOST_TEST(solves(cholesky(a), a));
  BOOST_TEST(solves(qr(tall), tall));
  BOOST_TEST(max(element_abs(lu(tall).lower())) == 1);
}

BOOST_AUTO_TEST_CASE(batches_keep_to_their_buffers) {
  // On a small device, a work-item has two rows of the larger members.
  const bool has_teams = tilia::current_device().limits().local_memory <= 64 * kibibyte;
  for (const std::size_t n :
       has_teams ? std::vector<std::size_t>{6, 67} : std::vector<std::size_t>{6}) {
    const std::size_t count = n == 6 ? 23 : 2;
    const tilia::matrix<double> r = tilia::random_matrix<double>(count * n, n, 1);
    const auto near_identity =
        batch(r, count) + trans(batch(r, count)) + 2 * n * tilia::identity_matrix<double>(n);
    const tilia::matrix<double> a = near_identity;
    const auto l = cholesky(batch(a, count));
    BOOST_TEST(norm_frobenius(tilia::matrix<double>(prod(l, trans(l))) - a) < 1e-10);
    const auto reversed = subslice(batch(a, count), n - 1, -1, n, 0, 1, n);
    const tilia::vector<double> x = solve(reversed, column(reversed, 2));
    for (std::size_t i = 0; i < x.size(); ++i)
      BOOST_TEST(std::abs(x(i) - (i % n == 2 ? 1 : 0)) < 1e-12);
  }
}

BOOST_AUTO_TEST_SUITE_END()
