#include "spectral/ratios.hpp"

BOOST_AUTO_TEST_SUITE(singular_values)

using namespace tests;
using tilia::matrix;
using tilia::vector;

namespace {

using complex = std::complex<double>;
using types = std::tuple<float, double, std::complex<float>, complex>;

/// The members, one below another.
template <class T> matrix<T> stack_of(const std::vector<matrix<T>>& members) {
  matrix<T> stack(members.size() * members[0].size1(), members[0].size2());
  for (std::size_t k = 0; k < members.size(); ++k)
    subrange(stack, k * members[0].size1(), (k + 1) * members[0].size1(), 0, stack.size2()) =
        members[k];
  return stack;
}

template <class T> matrix<T> member_in(const matrix<T>& stack, std::size_t k, std::size_t count) {
  return subrange(stack, k * stack.size1() / count, (k + 1) * stack.size1() / count, 0,
                  stack.size2());
}
template <class T> vector<T> member_in(const vector<T>& stack, std::size_t k, std::size_t count) {
  return subrange(stack, k * stack.size() / count, (k + 1) * stack.size() / count);
}

} // namespace

BOOST_AUTO_TEST_CASE_TEMPLATE(hard_matrices_pass_lapacks_ratios, T, types) {
  const tilia::scoped_settings scope(as_usual.settings);
  for (const auto [m, n] : {std::array{1, 1}, {9, 4}, {3, 20}, {70, 70}, {130, 66}, {66, 90}})
    for_each_hard_matrix<T>(m, n, false, [](const matrix<T>& a) {
      const auto found = svd(a);
      check_triplets(a, found);
      BOOST_TEST(residual_ratio<T>(widened(found.values), widened(svdvals(a))) < 30);
    });
}

BOOST_AUTO_TEST_CASE(small_cases_have_their_known_values) {
  const tilia::scoped_settings scope(as_usual.settings);
  const matrix<float> outer = outer_prod(vector<float>{1, 2, 2, 4}, vector<float>{2, 3, 6});
  check_triplets(outer, svd(outer));
  BOOST_TEST(norm_inf(svdvals(outer) - vector<float>{35, 0, 0}) < 1e-5F);
  for (const double scale : {1e-200, 1e200})
    BOOST_TEST(norm_inf(svdvals(scale * matrix<double>{{3, 0}, {4, 5}}) / scale -
                        vector<double>{std::sqrt(45), std::sqrt(5)}) < 1e-14);
  const auto [u, s, w] = svd(matrix<float>(3, 0));
  BOOST_TEST((u.size1() == 3 && u.size2() == 0 && s.size() == 0 && w.size1() == 0));
}

BOOST_AUTO_TEST_CASE(the_rank_gives_the_pseudoinverse_and_the_null_space) {
  const tilia::scoped_settings scope(as_usual.settings);
  for (const auto [m, n, r] : {std::array{6, 4, 2}, {4, 7, 4}, {5, 5, 0}, {100, 80, 37}}) {
    const Eigen::MatrixXcd entries =
        normal_entries<complex>(m, r, 1) * normal_entries<complex>(r, n, 2);
    const matrix<complex> a = tilia::wrap(entries);
    BOOST_TEST(rank(a) == static_cast<std::size_t>(r));
    BOOST_TEST(rank(matrix<std::complex<float>>(a)) == static_cast<std::size_t>(r));
    const Eigen::MatrixXcd expected =
        r != 0 ? entries.completeOrthogonalDecomposition().pseudoInverse().eval()
               : Eigen::MatrixXcd::Zero(n, m).eval();
    BOOST_TEST(residual_ratio<complex>(expected, widened(pinv(a))) < 30);
    BOOST_TEST(residual_ratio<complex>(
                   expected, widened(least_squares(a, tilia::identity_matrix<double>(a.size1())))) <
               30);
    const Eigen::MatrixXcd null = widened(null_space(a));
    BOOST_TEST((null.cols() == n - r && orthogonality_ratio<complex>(null) < 30 &&
                one_norm(entries * null) <= 1e-13 * one_norm(entries)));
  }
  BOOST_TEST(rank(matrix<double>{{1, 0}, {0, 1e-3}}, 0.01) == 1U);
  BOOST_TEST(rank(matrix<int>{{1, 2, 3}, {4, 5, 6}, {7, 8, 9}}) == 2U);
}

using member_types = std::tuple<float, complex>;

BOOST_AUTO_TEST_CASE_TEMPLATE(each_member_of_a_batch_passes_the_ratios, T, member_types) {
  using real = tilia::detail::real_t<T>;
  in_each({on_host, on_device}, [](const way& chosen) {
    for (const auto [m, n] : {std::array{1, 1}, {3, 3}, {7, 4}, {2, 5}, {24, 24}}) {
      std::vector<matrix<T>> members;
      const tilia::scoped_settings checking(on_host.settings);
      for_each_hard_matrix<T>(m, n, m == n, [&](const matrix<T>& a) { members.push_back(a); });
      const matrix<T> stack = stack_of(members);
      const std::size_t count = members.size();
      const auto in_chosen_way = [&](auto decompose) {
        const tilia::scoped_settings scope(chosen.settings);
        return decompose(batch(stack, count));
      };
      const auto [u, s, w] = in_chosen_way([](const auto& all) { return svd(all); });
      for (std::size_t k = 0; k < count; ++k)
        check_triplets(members[k], tilia::singular_triplets{member_in(matrix<T>(u), k, count),
                                                            member_in(vector<real>(s), k, count),
                                                            member_in(matrix<T>(w), k, count)});
      if (m != n)
        continue;
      const auto [values, vectors] = in_chosen_way([](const auto& all) { return eigh(all); });
      for (std::size_t k = 0; k < count; ++k)
        check_pairs(members[k], tilia::eigenpairs{member_in(vector<real>(values), k, count),
                                                  member_in(matrix<T>(vectors), k, count)});
    }
  });
}

BOOST_AUTO_TEST_CASE(a_bad_member_is_named) {
  on_host_and_device([] {
    BOOST_CHECK_EXCEPTION(eigh(batch(matrix<float>{{1, 0}, {5, 1}, {1, 2}, {3, 4}}, 2)),
                          tilia::error, says("member 1: the matrix is not symmetric"));
    BOOST_CHECK_EXCEPTION(svd(batch(matrix<float>{{1, 0}, {NAN, 1}, {1, 2}}, 3)), tilia::error,
                          says("member 1: the matrix has an Inf"));
  });
}

BOOST_AUTO_TEST_CASE(the_full_decomposition_has_square_bases) {
  for (const auto& [m, n] : {std::pair(7, 3), {3, 7}, {4, 4}}) {
    const Eigen::MatrixXcd a = normal_entries<complex>(m, n, 1);
    const auto [u, s, w] = full_svd(narrowed_to<complex>(a));
    Eigen::MatrixXcd sigma = Eigen::MatrixXcd::Zero(m, n);
    sigma.diagonal() = widened(s);
    BOOST_REQUIRE((std::cmp_equal(u.size2(), m) && std::cmp_equal(w.size2(), n)));
    BOOST_TEST(residual_ratio<complex>(a, widened(u) * sigma * widened(w).adjoint()) < 30);
    BOOST_TEST(orthogonality_ratio<complex>(widened(u)) < 30);
    BOOST_TEST(orthogonality_ratio<complex>(widened(w)) < 30);
  }
}

BOOST_AUTO_TEST_SUITE_END()
