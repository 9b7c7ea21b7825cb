#include "iterative/systems.hpp"

#include <sstream>
#include <thread>

BOOST_FIXTURE_TEST_SUITE(multigrid, tests::as_users_have_it)

using namespace tests;
using tilia::sparse_matrix;
using tilia::vector;

namespace {

template <class T> std::size_t cycles_for(const sparse_matrix<T>& a) {
  return iterations_for(a, wavy<T>(a.size1()), tilia::cg(), amg(a));
}

template <class T> std::string levels_of(const tilia::multigrid<T>& levels) {
  std::ostringstream text;
  text << levels;
  return text.str();
}

/// A braced truss of springs that is held along one side, and its rigid motions.
std::pair<sparse_matrix<double>, tilia::matrix<double>> truss(int length, int width) {
  const std::size_t order = 2 * static_cast<std::size_t>(length * width);
  std::vector<tilia::triplet<double>> entries;
  tilia::matrix<double> motions(order, 3);
  for (int point = 0; point < length * width; ++point) {
    const auto [x, y] = std::div(point, width);
    const std::size_t first = 2 * static_cast<std::size_t>(point);
    subrange(motions, first, first + 2, 0, 3) = tilia::matrix<int>{{1, 0, -y}, {0, 1, x}};
    if (x == 0)
      entries.insert(entries.end(), {{first, first, 1}, {first + 1, first + 1, 1}});
    for (const auto [dx, dy] : {std::array{1, 0}, {0, 1}, {1, 1}, {1, -1}}) {
      if (x + dx == length || y + dy < 0 || y + dy == width)
        continue;
      const int other = point + dx * width + dy;
      const std::array<std::pair<int, int>, 4> pulls{
          {{2 * point, dx}, {2 * point + 1, dy}, {2 * other, -dx}, {2 * other + 1, -dy}}};
      for (const auto& [i, u] : pulls)
        for (const auto& [j, v] : pulls)
          entries.emplace_back(i, j, u * v);
    }
  }
  return {{order, order, entries}, motions};
}

} // namespace

// hypre 2.26 takes 9 to 11 iterations on such problems with its defaults, and 16 to 18 with one
// aggressive level.
BOOST_AUTO_TEST_CASE(iterations_hardly_grow_with_the_grid) {
  BOOST_TEST(cycles_for(poisson<double>(12, 12, 12)) <= 12U);
  BOOST_TEST(cycles_for(poisson<double>(40, 40, 40)) <= 13U);
  BOOST_TEST(cycles_for(poisson<double>(200, 200)) <= 16U);
}

BOOST_AUTO_TEST_CASE(it_copes_with_jumps_and_anisotropy) {
  const auto stiff = [](int cell) {
    return (cell % 30 / 6 + cell / 30 % 30 / 6 + cell / 900 / 6) % 2 == 1;
  };
  const auto jumps = [&](int cell, std::size_t axis) {
    return stiff(cell) && stiff(cell + std::array{1, 30, 900}.at(axis)) ? 1e6 : 1;
  };
  BOOST_TEST(cycles_for(grid_problem<double>{{30, 30, 30}, 1, 0, true, jumps}.matrix()) <= 18U);
  const auto layered = [](int /*cell*/, std::size_t axis) { return axis == 1 ? 100. : 1; };
  BOOST_TEST(cycles_for(grid_problem<double>{{30, 30, 30}, 1, 0, true, layered}.matrix()) <= 16U);
}

BOOST_AUTO_TEST_CASE(it_takes_complex_numbers_either_sign_and_any_scale) {
  BOOST_TEST(
      cycles_for(grid_problem<std::complex<double>>{{30, 30, 1}, std::polar(1., 0.01)}.matrix()) <=
      16U);
  const auto a = poisson<double>(30, 30);
  const std::size_t usual = cycles_for(a);
  for (const double scale : {-1., 0x1p600, 0x1p-600})
    BOOST_TEST(cycles_for(scale * a) == usual);
}

BOOST_AUTO_TEST_CASE(levels_are_in_float_unless_the_matrix_is_too_ill_conditioned) {
  const std::string text = levels_of(amg(poisson<double>(30, 30)));
  BOOST_TEST((text.contains("    0         900         4380\n") && text.ends_with("in float\n")),
             text);
  const auto chain = poisson<double>(20000);
  const auto levels = amg(chain);
  BOOST_TEST(levels_of(levels).ends_with("in double\n"));
  BOOST_TEST(iterations_for(chain, vector<double>(prod(chain, wavy<double>(20000))), tilia::cg(),
                            levels) <= 20U);
}

BOOST_AUTO_TEST_CASE(it_copes_with_a_null_space_and_disconnected_parts) {
  // Links are cut so as to leave parts of many sizes, and single cells too.
  const auto cut = [](int cell, std::size_t axis) {
    const int place = axis == 0 ? cell % 60 : cell / 60;
    return place < 16 && (place + 1) % (place < 2   ? 1
                                        : place < 8 ? 2
                                                    : 4) ==
                             0
               ? 0
               : 1 + 0.1 * (cell % 7);
  };
  for (const auto& a : {grid_problem<double>{{60, 60, 1}, 1, 0, false}.matrix(),
                        grid_problem<double>{{60, 60, 1}, 1, 0, false, cut}.matrix()}) {
    const vector<double> b = prod(a, wavy<double>(3600));
    auto levels = amg(a);
    BOOST_TEST(iterations_for(a, b, tilia::cg(), levels) <= 16U);
    levels.update(3 * a);
    BOOST_TEST(iterations_for(3 * a, b, tilia::cg(), levels) <= 16U);
  }
}

BOOST_AUTO_TEST_CASE(a_diagonal_matrix_has_one_level) {
  const auto a = sparse_diagonal(tilia::linspace(1., 200000., 200000));
  BOOST_TEST(cycles_for(a) == 1U);
  BOOST_TEST(levels_of(amg(a)).contains("1.00 times"));
}

BOOST_AUTO_TEST_CASE(rigid_motions_speed_up_elasticity) {
  const auto [a, motions] = truss(90, 12);
  const vector<double> b = wavy<double>(a.size1());
  const std::size_t with_motions = iterations_for(a, b, tilia::cg(), amg(a, 2, motions));
  const std::size_t with_blocks = iterations_for(a, b, tilia::cg(), amg(a, 2));
  BOOST_TEST(with_motions <= 25U);
  BOOST_TEST(with_motions < with_blocks);
  BOOST_TEST(with_blocks < iterations_for(a, b, tilia::cg(), amg(a)));
  BOOST_CHECK_EXCEPTION(amg(a, 7), tilia::shape_error, says("blocks of 7"));
  BOOST_CHECK_EXCEPTION(amg(a, 2, trans(motions)), tilia::shape_error,
                        says("near-null space is 3x2160"));
}

BOOST_AUTO_TEST_CASE(an_update_follows_new_values_and_leaves_copies_alone) {
  const auto a = poisson<double>(40, 40);
  const auto changed = a + sparse_diagonal(0.3 * wavy<double>(1600));
  const vector<double> b = wavy<double>(1600);
  const auto old = amg(a);
  auto levels = old;
  levels.update(changed);
  BOOST_TEST(levels_of(levels) == levels_of(old));
  BOOST_TEST(2 * iterations_for(changed, b, tilia::cg(), levels) <
             iterations_for(changed, b, tilia::cg(), old));
  BOOST_CHECK_THROW(levels.update(poisson<double>(5)), tilia::shape_error);
}

BOOST_AUTO_TEST_CASE(threads_share_the_levels_and_get_the_same_bits) {
  const auto a = poisson<double>(40, 40);
  const auto levels = amg(a);
  std::array<vector<double>, 2> x;
  const auto run = [&](std::size_t k) {
    x.at(k) = solve(a, wavy<double>(1600), tilia::cg(), levels);
  };
  std::thread other(run, 1);
  run(0);
  other.join();
  BOOST_TEST(all(element_equal(x[0], x[1])));
  BOOST_TEST(all(element_equal(x[0], solve(a, wavy<double>(1600), tilia::cg(), amg(a)))));
}

BOOST_AUTO_TEST_CASE(the_sizes_shrink_to_a_small_last_level) {
  const std::vector<std::size_t> sizes = amg(poisson<double>(50, 40)).sizes();
  BOOST_TEST((sizes.front() == 2000 && sizes.back() <= 160));
  BOOST_TEST(std::ranges::is_sorted(sizes, std::greater()));
}

BOOST_AUTO_TEST_SUITE_END()
