#include "support/limit.hpp"
#include "support/rows.hpp"
#include "support/ways.hpp"

#include "exec/plan/assign.hpp"

BOOST_AUTO_TEST_SUITE(batches)

using namespace tests;
using tilia::matrix;

namespace {

template <class T> rows<T> loop_batch(const rows<T>& a, const rows<T>& b) {
  const auto k = static_cast<std::ptrdiff_t>(a[0].size());
  const auto count = static_cast<std::ptrdiff_t>(b.size()) / k;
  const auto m = static_cast<std::ptrdiff_t>(a.size()) / count;
  rows<T> c;
  for (std::ptrdiff_t member = 0; member < count; ++member)
    for (const std::vector<T>& line :
         loop_product(rows<T>(a.begin() + member * m, a.begin() + (member + 1) * m),
                      rows<T>(b.begin() + member * k, b.begin() + (member + 1) * k)))
      c.push_back(line);
  return c;
}

template <class T, class Layout = tilia::row_major>
void check_batch(std::size_t count, std::size_t m, std::size_t n, std::size_t k) {
  BOOST_TEST_INFO_SCOPE(count << " of " << m << 'x' << n << 'x' << k);
  const rows<T> a = pattern<T>(count * m, k);
  const rows<T> b = pattern<T>(count * k, n, 1);
  const rows<T> ab = loop_batch(a, b);
  auto c = matrix_of<Layout>(ab);
  const tilia::plan done =
      tilia::plan_of([&] { c = 3 * c - 2 * batch_prod(matrix_of(a), matrix_of<Layout>(b)); });
  BOOST_TEST(holds(c, ab));
  BOOST_TEST(done.kernels.size() <= std::max<std::size_t>(1, done.tiles.size()));
}

} // namespace

BOOST_AUTO_TEST_CASE(a_batch_is_one_launch) {
  in_each({on_host, on_device, {"direct", {tilia::product_method::direct, 0}}},
          [](const way& /*chosen*/) {
            check_batch<float>(1000, 32, 32, 32);
            check_batch<float>(50, 1, 5, 1);
            check_batch<float>(1, 3, 1, 4);
            check_batch<float>(3, 67, 41, 803);
            check_batch<std::complex<float>, tilia::column_major>(11, 9, 5, 6);
          });
}

BOOST_AUTO_TEST_CASE(a_batch_is_cut_between_its_members) {
  const scoped_limit limit(256 * kibibyte);
  check_batch<float>(333, 20, 19, 18);
}

BOOST_AUTO_TEST_CASE(a_block_of_one_member_needs_no_more_room_than_the_others) {
  // Room for one member and not for two. A GPU has two buffers for each operand.
  const bool cpu = tilia::current_device().type() == tilia::device_type::cpu;
  const scoped_limit limit((cpu ? 2000 : 3200) * kibibyte);
  check_batch<std::int64_t>(5, 160, 160, 160);
}

BOOST_AUTO_TEST_CASE(a_batch_has_views_and_may_overwrite_its_operand) {
  on_host_and_device([] {
    const rows<float> entries = pattern<float>(12, 3);
    const rows<float> squares = loop_batch(entries, entries);
    auto a = matrix_of(entries);
    BOOST_TEST(batch_prod(a, a)(7, 2) == squares[7][2]);
    BOOST_TEST(holds(matrix<float>(trans(batch_prod(a, a))), transposed(squares)));
    BOOST_TEST(holds(matrix<float>(subrange(batch_prod(a, a), 3, 9, 0, 3)),
                     rows<float>(&squares[3], &squares[9])));
    a = batch_prod(a, a);
    BOOST_TEST(holds(a, squares));
  });
}

BOOST_AUTO_TEST_CASE(any_formula_can_be_a_stack) {
  const rows<float> entries = pattern<float>(4800, 6);
  const rows<float> turn = pattern<float>(6, 6, 1);
  const rows<float> lower = tabulate<float>(
      4800, 6, [&](std::size_t i, std::size_t j) { return j <= i ? entries[i][j] : 0; });
  const rows<float> expected = loop_batch(loop_batch(lower, loop_product(entries, turn)), entries);
  const auto a = matrix_of(entries);
  const auto by_columns = matrix_of<tilia::column_major>(entries);
  const auto check = [&] {
    const auto inner = batch_prod(triangular(a, tilia::lower_tag()), prod(a, matrix_of(turn)));
    BOOST_TEST(holds(matrix<float>(batch_prod(inner, 2 * a - by_columns)), expected));
  };
  on_host_and_device(check);
  const scoped_limit limit(256 * kibibyte);
  check();
}

BOOST_AUTO_TEST_CASE(members_may_be_shared_or_transposed) {
  using namespace tilia::detail;
  constexpr std::size_t count = 700;
  const rows<float> entries = pattern<float>(count * 5, 4);
  const rows<float> shared = pattern<float>(5, 3, 1);
  const rows<float> addend = pattern<float>(4, 3, 2);
  const rows<float> expected = tabulate<float>(count * 4, 3, [&](std::size_t i, std::size_t j) {
    float sum = addend[i % 4][j];
    for (std::size_t l = 0; l < 5; ++l)
      sum += entries[i / 4 * 5 + l][i % 4] * shared[l][j];
    return sum;
  });
  const auto a = matrix_of(entries);
  const auto b = matrix_of(shared);
  const auto d = matrix_of(addend);
  for (const std::size_t bytes : {tilia::no_memory_limit, 64 * kibibyte}) {
    const scoped_limit limit(bytes);
    const matrix<float> c(count * 4, 3);
    execution run(thread_options(), tilia::current_device().context());
    const term members = split_rows(a.resolve(), count);
    assign(run, split_rows(c.resolve(), count), prod(trans(members), b.resolve()) + d.resolve());
    BOOST_TEST(holds(c, expected));
  }
}

BOOST_AUTO_TEST_CASE(stacks_that_do_not_match_are_refused) {
  matrix<float> c;
  BOOST_CHECK_EXCEPTION(c = batch_prod(matrix<float>(6, 2), matrix<float>(5, 2)),
                        tilia::shape_error, says("6x2 and the right is 5x2"));
  BOOST_CHECK_THROW(c = batch_prod(matrix<float>(7, 2), matrix<float>(6, 2)), tilia::shape_error);
  c = batch_prod(matrix<float>(2, 0), matrix<float>(0, 3));
  BOOST_TEST(holds(c, filled(2, 3, 0.F)));
  c(1, 1) = std::numeric_limits<float>::quiet_NaN();
  c = batch_prod(matrix<float>(2, 0), matrix<float>(0, 3)) + 0.F * c;
  BOOST_TEST(holds(c, filled(2, 3, 0.F)));
}

BOOST_AUTO_TEST_SUITE_END()
