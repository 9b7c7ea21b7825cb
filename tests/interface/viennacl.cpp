// What cannot be compared with the real ViennaCL, which is faulty there or does not check.
#include "files/scratch.hpp"
#include "support/host_and_device.hpp"

#include <viennacl/compressed_matrix.hpp>

#include <algorithm>
#include <numeric>

BOOST_FIXTURE_TEST_SUITE(viennacl_layer, tests::as_users_have_it)

using namespace tests;

namespace {

namespace linalg = viennacl::linalg;
using device_vector = viennacl::vector<double>;
using device_matrix = viennacl::matrix<double>;
using csr = viennacl::compressed_matrix<double>;
using row_maps = std::vector<std::map<unsigned, double>>;

device_vector entries(const std::vector<double>& given) { return tilia::wrap(given); }

template <class E> bool is_about(const E& x, const std::vector<double>& expected) {
  return norm_2(x - tilia::wrap(expected)).value() < 1e-7;
}

} // namespace

BOOST_AUTO_TEST_CASE(entries_may_be_added_in_any_order) {
  constexpr std::size_t n = 50000; // for which shifting the arrays would take minutes
  csr a(n, n);
  for (std::size_t i = n; i-- > 0;) {
    a(i, i) += 2;
    a(i, 0) += a(i, i);
    BOOST_REQUIRE(a.nnz() == 2 * (n - i) - (i == 0 ? 1 : 0));
  }
  BOOST_TEST(sum(linalg::prod(a, viennacl::scalar_vector<double>(n, 1))).value() == 4. * n);
  BOOST_CHECK_THROW(a(n, 0), tilia::shape_error);
  a.resize(2, 2);
  BOOST_TEST(holds(tilia::matrix<double>(a.native()), {{4, 0}, {2, 2}}));
}

BOOST_AUTO_TEST_CASE(a_sparse_matrix_follows_the_users_buffers) {
  std::vector<unsigned> starts{0, 1, 3};
  std::vector<unsigned> columns{1, 0, 1};
  std::vector<double> values{1, 2, 3};
  const auto buffer = [](auto& host) {
    return viennacl::ocl::current_context().create_memory(CL_MEM_READ_WRITE, 3 * sizeof(host[0]),
                                                          host.data());
  };
  const auto own_values = buffer(values);
  csr a(buffer(starts), buffer(columns), own_values, 2, 2, 3);
  BOOST_TEST(is_about(linalg::prod(a, entries({1, 10})), {10, 32}));
  device_vector over(own_values, 3);
  over *= 2;
  a(0, 1) = 5;
  BOOST_TEST(is_about(linalg::prod(a, entries({1, 10})), {50, 64}));
  over.resize(2);
  over[1] = 0;
  BOOST_TEST(is_about(over, {5, 0}));
  BOOST_TEST(is_about(linalg::prod(a, entries({1, 10})), {50, 64}));
  viennacl::backend::memory_write(a.handle2(), 0, 4, &starts[2]);
  BOOST_CHECK_THROW(a.native(), tilia::shape_error);
}

BOOST_AUTO_TEST_CASE(a_raw_pointer_stays_true) {
  using linalg::host_based::detail::extract_raw_pointer;
  constexpr std::size_t n = 1 << 20;
  device_vector x = viennacl::scalar_vector<double>(n, 1);
  const auto front = project(x, viennacl::range(0, 2));
  auto* const first = extract_raw_pointer<double>(x);
  first[1] = 4;
  x += x;
  BOOST_TEST((first[1] == 8 && first[n - 1] == 2 && is_about(front, {2, 8})));
  BOOST_TEST((x.memory_domain() == viennacl::MAIN_MEMORY));

  const device_vector y(2);
  y.handle().opencl_handle();
  BOOST_CHECK_THROW(extract_raw_pointer<double>(y), tilia::device_error);
  BOOST_CHECK_THROW(viennacl::backend::memory_read(y.handle(), 9, 8, first), tilia::shape_error);
  BOOST_CHECK_THROW(viennacl::vector_base<double>(y.handle(), 2, 1, 1), tilia::shape_error);
}

BOOST_AUTO_TEST_CASE(dense_spellings_keep_their_meaning) {
  const device_vector x = entries({4, 0.25, 1});
  BOOST_TEST(std::accumulate(x.begin(), x.end(), 0.) == 5.25);
  BOOST_TEST(is_about(linalg::element_rsqrt(x), {0.5, 2, 1}));
  BOOST_TEST(is_about(linalg::element_exp10(linalg::element_round(x)), {1e4, 1, 10}));

  std::vector<double> padded{1, 2, 0, 3, 4, 0};
  viennacl::matrix<double, viennacl::column_major> a(padded.data(), viennacl::MAIN_MEMORY, 2, 3, 2,
                                                     2);
  BOOST_TEST(holds(tilia::matrix<double>(a), {{1, 3}, {2, 4}}));
  BOOST_TEST(a.internal_size1() == 3U);

  const viennacl::ocl::device own = viennacl::ocl::current_device();
  BOOST_TEST(own.max_work_item_sizes().size() == own.max_work_item_dimensions());
  BOOST_TEST(viennacl::ocl::platform(own.platform()).id() == own.platform());
  BOOST_CHECK_THROW(viennacl::context{viennacl::CUDA_MEMORY}, tilia::device_error);
}

BOOST_AUTO_TEST_CASE(a_bad_file_gives_zero_and_changes_nothing) {
  const scratch_file file("a.dat",
                          "%%MatrixMarket matrix coordinate real symmetric\n2 2 1\n1 0 5\n");
  row_maps a;
  BOOST_TEST(viennacl::io::read_matrix_market_file(a, file.path(), 0) == 3);
  BOOST_TEST(viennacl::io::read_matrix_market_file(a, file.path()) == 0);
  BOOST_TEST(viennacl::io::read_matrix_market_file(a, file.path(), 2) == 0);
  BOOST_TEST(viennacl::io::read_matrix_market_file(a, file.path() / "missing") == 0);
  BOOST_TEST((a == row_maps{{{1, 5}}, {{0, 5}}}));
}

BOOST_AUTO_TEST_CASE(every_preconditioner_gives_the_solution) {
  struct derived : csr {
  } a;
  viennacl::tools::generate_fdm_laplace(a, 20, 15);
  const std::vector<double> ones(a.size1(), 1);
  const device_vector b = linalg::prod(a, entries(ones));
  const linalg::bicgstab_tag tag(1e-12);
  const auto solves = [&](const auto& p) { return is_about(linalg::solve(a, b, tag, p), ones); };
  BOOST_TEST(solves(linalg::block_ilu_precond<csr, linalg::ilut_tag>(a, {}, 4)));
  BOOST_TEST(solves(linalg::chow_patel_ilu_precond<csr>(a, {})));
  BOOST_TEST(solves(linalg::chow_patel_icc_precond<csr>(a, {})));
  BOOST_TEST(solves(linalg::spai_precond<csr>(a, {})));
  BOOST_TEST(solves(linalg::fspai_precond<csr>(a, {})));
  const linalg::amg_precond<csr> grids(a, {});
  BOOST_TEST((solves(grids) && grids.levels() == 2 && grids.size(0) == 300 && grids.size(1) < 100));
  BOOST_TEST(is_about(linalg::solve(a, b, linalg::mixed_precision_cg_tag(1e-12)), ones));
}

BOOST_AUTO_TEST_CASE(solvers_end_as_their_tags_say) {
  const device_matrix a = tilia::matrix<double>{{2, 1}, {1, 2}};
  linalg::cg_tag tag;
  BOOST_TEST((is_about(linalg::solve(a, entries({0, 0}), tag), {0, 0}) && tag.iters() == 0));
  BOOST_TEST(all(element_is_nan(linalg::solve(a, entries({NAN, 0}), tag))));
  BOOST_CHECK_THROW(linalg::solve(a, entries({1, 2, 3}), tag), tilia::shape_error);
  tag.abs_tolerance(3);
  BOOST_TEST((is_about(linalg::solve(a, entries({4, 0}), tag), {2, 0}) && tag.iters() == 1));
  BOOST_TEST((is_about(linalg::solve(a, entries({2, 0}), tag), {0, 0}) && tag.error() == 1));
}

BOOST_AUTO_TEST_CASE(decompositions_rebuild_their_matrix) {
  const device_matrix square = tilia::random_matrix<double>(7, 7, 1, tilia::normal{});
  device_matrix d = square;
  device_matrix q;
  std::vector<double> re;
  std::vector<double> im;
  linalg::qr_method_nsm(d, q, re, im);
  BOOST_TEST((std::ranges::max(im) > 0 && rank(q) == 7));
  BOOST_TEST(norm_1(prod(square, q) - prod(q, d)).value() < 1e-12);

  const device_matrix wide = subrange(square, 0, 3, 0, 7);
  device_matrix v;
  linalg::svd(d = wide, q, v);
  BOOST_TEST(norm_1(prod(prod(q, d), trans(v)) - wide).value() < 1e-12);

  const device_matrix both = square + trans(square);
  const std::vector<double> largest = linalg::eig(both, q, linalg::lanczos_tag(0.75, 2));
  BOOST_TEST(norm_1(prod(both, q) - prod(q, diag(entries(largest)))).value() < 1e-6);
}

BOOST_AUTO_TEST_CASE(transforms_come_back_and_structures_resize) {
  device_vector x = entries({1, 2, 3, 4, 5, 6, 7, 8});
  viennacl::inplace_fft(x, 2);
  viennacl::inplace_ifft(x, 2);
  BOOST_TEST(is_about(x, {1, 2, 3, 4, 5, 6, 7, 8}));
  device_matrix square = reshape(x, 2, 4);
  linalg::transpose(square);
  viennacl::inplace_fft(square);
  BOOST_TEST(is_about(reshape(square, 8), {16, 20, -8, -8, -4, -4, 0, 0}));
  linalg::radix2(x, 2, 2, 1);
  BOOST_TEST(is_about(x, {4, 6, -2, -2, 5, 6, 7, 8}));
  BOOST_CHECK_THROW(viennacl::inplace_fft(x, 3), tilia::shape_error);
  BOOST_CHECK_THROW(viennacl::inplace_fft(x, 8), tilia::shape_error);

  viennacl::hankel_matrix<double> hankel;
  viennacl::copy(std::vector<double>{1, 2, 3, 4, 5}, hankel);
  hankel.resize(2);
  BOOST_TEST(is_about(linalg::solve(hankel, entries({3, 5}), linalg::gmres_tag()), {1, 1}));
  BOOST_CHECK_THROW(linalg::prod(hankel, x), tilia::shape_error);
  BOOST_CHECK_THROW(viennacl::toeplitz_matrix<float>(2, 3), tilia::shape_error);
}

BOOST_AUTO_TEST_SUITE_END()
