// Where a statement runs, and that reading its operands does not change that.
#include "support/rows.hpp"
#include "support/ways.hpp"

#include <future>
#include <sstream>

BOOST_AUTO_TEST_SUITE(placement)

using namespace tests;
using tilia::matrix;
using tilia::vector;

namespace {

struct with_defaults {
  tilia::scoped_settings defaults{{}};
};

/// A value that the device has written, however small it is.
template <class Container, class E> Container from_the_device(const E& value) {
  const tilia::scoped_settings scope(on_device.settings);
  return value;
}

} // namespace

BOOST_FIXTURE_TEST_CASE(a_read_changes_neither_the_way_nor_the_result, with_defaults) {
  auto x = from_the_device<vector<float>>(tilia::scalar_vector<float>(10000, 0.1F));
  const auto run = [&] {
    float total = 0;
    vector<float> longer = x;
    const tilia::plan done = tilia::plan_of([&] {
      longer.resize(10001);
      total = sum(x) + sum(longer);
    });
    return std::pair(total, done.kernels);
  };
  const auto before = run();
  BOOST_TEST(before.first == 2000.F, boost::test_tools::tolerance(2e-6F));
  BOOST_TEST(std::async(std::launch::async, [&] { return std::as_const(x)(7); }).get() == 0.1F);
  BOOST_TEST((run() == before));
  std::ostringstream() << x;
  BOOST_TEST((run() == before));
}

BOOST_FIXTURE_TEST_CASE(on_a_cpu_size_decides_and_on_a_gpu_the_last_write, with_defaults) {
  auto x = from_the_device<vector<float>>(tilia::scalar_vector<float>(100, 1));
  const auto launches = [&] {
    return !tilia::plan_of([&] { static_cast<void>(vector<float>(2 * x)); }).kernels.empty();
  };
  BOOST_TEST(launches() == (tilia::current_device().type() != tilia::device_type::cpu));
  x(0) = 2;
  BOOST_TEST(!launches());
}

BOOST_FIXTURE_TEST_CASE(a_small_block_has_the_same_factors_wherever_it_is, with_defaults) {
  const matrix<float> block = tilia::random_matrix<float>(3, 3, 1);
  matrix<float> expected = block;
  tilia::pivots exchanges;
  inplace_lu(expected, exchanges);
  auto large = from_the_device<matrix<float>>(tilia::scalar_matrix<float>(500, 500, 9));
  subrange(large, 1, 4, 1, 4) = block;
  inplace_lu(subrange(large, 1, 4, 1, 4), exchanges);
  BOOST_TEST(holds(matrix<float>(subrange(large, 1, 4, 1, 4)), rows_of(expected)));
  BOOST_TEST(large(0, 0) == 9);
}

BOOST_FIXTURE_TEST_CASE(a_singular_block_is_refused_before_and_after_it_is_printed, with_defaults) {
  auto large = from_the_device<matrix<float>>(tilia::scalar_matrix<float>(500, 500, 9));
  auto block = subrange(large, 1, 4, 1, 4);
  block = 0.1 * matrix<float>{{1, 2, 3}, {4, 5, 6}, {7, 8, 9}};
  BOOST_CHECK_THROW(inverse(block), tilia::singular_error);
  std::ostringstream() << large;
  BOOST_CHECK_THROW(inverse(block), tilia::singular_error);
}

BOOST_AUTO_TEST_CASE(a_destination_that_repeats_names_its_operation) {
  matrix<float> a(2, 2);
  auto twice = project(a, tilia::slice(0, 0, 2), tilia::range::all());
  BOOST_CHECK_EXCEPTION(twice = a, tilia::shape_error, says("=: with strides 0 and 1"));
  BOOST_CHECK_EXCEPTION(inplace_qr(twice), tilia::shape_error, says("qr: with strides"));
}

BOOST_AUTO_TEST_SUITE_END()
