#include "support/rows.hpp"
#include "support/ways.hpp"

#include "ops/gemm/cpu/blocked.hpp"
#include "ops/gemm/gpu/tiled.hpp"

#include <array>
#include <limits>

BOOST_AUTO_TEST_SUITE(edges)

using namespace tests;
using tilia::matrix;
using tilia::slice;

namespace {

using types = std::tuple<float, double, int>;

template <class T, class LayoutA, class LayoutB, class LayoutC>
void check_product(std::size_t m, std::size_t n, std::size_t k) {
  const rows<T> a = pattern<T>(m, k);
  const rows<T> b = pattern<T>(k, n, 1);
  const rows<T> expected = loop_product(a, b);
  BOOST_TEST_INFO_SCOPE(m << 'x' << n << 'x' << k);
  matrix<T, LayoutC> c = prod(matrix_of<LayoutA>(a), matrix_of<LayoutB>(b));
  BOOST_TEST(holds(c, expected));
  c = prod(trans(matrix_of<LayoutA>(transposed(a))), trans(matrix_of<LayoutB>(transposed(b))));
  BOOST_TEST(holds(c, expected));
}

/// Layout number `mix`, of the eight.
template <class T> void check_mix(std::size_t mix, std::size_t m, std::size_t n, std::size_t k) {
  using r = tilia::row_major;
  using c = tilia::column_major;
  constexpr std::array checks{check_product<T, r, r, r>, check_product<T, r, r, c>,
                              check_product<T, r, c, r>, check_product<T, r, c, c>,
                              check_product<T, c, r, r>, check_product<T, c, r, c>,
                              check_product<T, c, c, r>, check_product<T, c, c, c>};
  checks.at(mix % checks.size())(m, n, k);
}

} // namespace

using tiled_types = std::tuple<float, std::complex<double>>;

BOOST_AUTO_TEST_CASE(every_small_size_in_every_layout_is_exact) {
  constexpr std::array<std::size_t, 8> sizes{1, 3, 7, 11, 15, 33, 65, 257};
  by_every_method([&] {
    for (std::size_t m = 0; m < sizes.size(); ++m)
      for (std::size_t n = 0; n < sizes.size(); ++n)
        for (std::size_t k = 0; k < sizes.size(); ++k) // each pair of sizes meets each layout
          check_mix<float>(m + n + k, sizes.at(m), sizes.at(n), sizes.at(k));
  });
}

BOOST_AUTO_TEST_CASE_TEMPLATE(each_method_runs_when_it_is_preferred, T, types) {
  in_each(every_method(), [](const way& chosen) {
    const tilia::plan done = tilia::plan_of([] {
      check_mix<T>(0, 500, 381, 515);
      check_mix<T>(1, 255, 509, 321);
    });
    if (chosen.name != "mma" || !std::is_same_v<T, double>)
      for (const std::string& method : done.methods)
        BOOST_CHECK_MESSAGE(method.find(chosen.name) == 0U, method);
  });
}

BOOST_AUTO_TEST_CASE_TEMPLATE(large_products_stay_within_their_workspace, T, types) {
  // Checked through C·x = A·(B·x), since the loop would take too long.
  const std::vector<std::array<std::size_t, 3>> shapes{
      {2309, 2113, 601}, {3011, 3200, 3001}, {40, 30, 70001}, {9001, 5, 300}};
  for (const auto& [m, n, k] : shapes) {
    const rows<T> a = pattern<T>(m, k);
    const rows<T> b = pattern<T>(k, n, 1);
    const rows<T> x = tabulate<T>(n, 1, [](std::size_t i, std::size_t) { return i % 5 + 1; });
    matrix<T> c;
    const tilia::plan done = tilia::plan_of([&] { c = prod(matrix_of(a), matrix_of(b)); });
    const auto widened = [](const rows<T>& r) {
      return tabulate<double>(r.size(), r[0].size(),
                              [&](std::size_t i, std::size_t j) { return r[i][j]; });
    };
    BOOST_TEST((loop_product_in<double>(rows_of(c), x) ==
                loop_product(widened(a), loop_product_in<double>(b, x))));
    const std::size_t entries = std::is_integral_v<T> ? 2 * (m + n) * k + m * n : (m + n) * k;
    BOOST_TEST(done.workspace_bytes <= 2 * entries * sizeof(T));
  }
}

BOOST_AUTO_TEST_CASE_TEMPLATE(a_full_gpu_does_not_race, T, types) {
  // Stages are refilled while they are read only when every multiprocessor is busy for long.
  const std::size_t n = tilia::current_device().type() == tilia::device_type::gpu ? 12000 : 300;
  const tilia::vector<int> x = tilia::random_vector<int>(n, 1, tilia::uniform{1, 3});
  const tilia::vector<int> y = tilia::random_vector<int>(512, 2, tilia::uniform{-9, 9});
  const matrix<T> a = outer_prod(x, y);
  const matrix<T> b = outer_prod(y, x);
  for (int round = 0; round < 3; ++round) {
    matrix<T> c = inner_prod(y, y) * outer_prod(x, x);
    c -= prod(a, b);
    BOOST_TEST(max(element_abs(c)).value() == 0);
  }
}

BOOST_AUTO_TEST_CASE(strided_and_reversed_views_multiply_in_place) {
  by_every_method([] {
    const rows<float> big = pattern<float>(600, 900);
    const auto part = [&](slice r, slice c) {
      return tabulate<float>(r.size(), c.size(), [&](std::size_t i, std::size_t j) {
        return big[r.start() + i * static_cast<std::size_t>(r.stride())]
                  [c.start() + j * static_cast<std::size_t>(c.stride())];
      });
    };
    const slice a_rows(599, -2, 250);
    const slice a_columns(3, 3, 290);
    const slice b_rows(1, 2, 290);
    const slice b_columns(800, -3, 241);
    const auto all = matrix_of(big);
    matrix<float> c(500, 500);
    const auto target = [&] { return project(c, slice(1, 2, 250), slice(490, -2, 241)); };
    target() = prod(project(all, a_rows, a_columns), project(all, b_rows, b_columns));
    BOOST_TEST(holds(matrix<float>(target()),
                     loop_product(part(a_rows, a_columns), part(b_rows, b_columns))));
    BOOST_TEST((rows_of(c)[2] == std::vector<float>(500)));
  });
}

BOOST_AUTO_TEST_CASE(complex_products_are_exact_on_whole_numbers) {
  using complex = std::complex<float>;
  const auto entry = [](std::size_t i, std::size_t j) {
    return complex(static_cast<float>((i + 2 * j) % 5) - 2,
                   static_cast<float>((3 * i + j) % 7) - 3);
  };
  const rows<complex> a = tabulate<complex>(125, 250, entry);
  const rows<complex> b = tabulate<complex>(250, 127, entry);
  by_every_method([&] {
    matrix<complex> c = prod(matrix_of(a), matrix_of(b));
    BOOST_TEST(holds(c, loop_product(a, b)));
    c += complex(0, 1) * prod(matrix_of(a), herm(conj(matrix_of(transposed(b))))) * complex(0, 1);
    BOOST_TEST(holds(c, filled(125, 127, complex())));
  });
}

BOOST_AUTO_TEST_CASE(integers_wrap) {
  by_every_method([] {
    const rows<int> a = tabulate<int>(
        70, 300, [](std::size_t i, std::size_t j) { return (i * 300 + j) * 2654435761U; });
    const rows<unsigned> sums = loop_product_in<unsigned>(a, transposed(a));
    const matrix<int> c = prod(matrix_of(a), trans(matrix_of(a)));
    BOOST_TEST(
        holds(c, tabulate<int>(70, 70, [&](std::size_t i, std::size_t j) { return sums[i][j]; })));
  });
}

BOOST_AUTO_TEST_CASE(the_cpu_kernel_is_right_at_every_vector_width, *precondition(on_a_cpu)) {
  using namespace tilia::detail;
  const rows<double> a = pattern<double>(67, 531);
  const rows<double> b = pattern<double>(531, 211, 1);
  const auto left = matrix_of(a);
  const auto right = matrix_of<tilia::column_major>(b);
  for (const std::size_t vector_bytes : {16U, 32U, 64U}) {
    matrix<double> c(67, 211);
    const auto formula = prod(left, right);
    lowered form(formula);
    execution run(thread_options(), tilia::current_device().context());
    multiply_blocked(run, {c.resolve(), &form.root(), &form.root()}, vector_bytes);
    BOOST_TEST(holds(c, loop_product(a, b)));
  }
}

BOOST_AUTO_TEST_CASE(indices_pass_two_to_the_31, *precondition(with_large_buffers)) {
  constexpr std::size_t n = 46341;
  matrix<std::int8_t> a(n, n);
  subrange(a, n - 1, n, n - 1, n) = matrix<std::int8_t>{{5}};
  const matrix<int> c = prod(a, matrix_of(filled(n, 2, 1)));
  BOOST_TEST(c(n - 1, 1) == 5);
  BOOST_TEST(c(n - 2, 1) == 0);
  const tilia::vector<int> y = prod(a, tilia::vector<int>(n, 1));
  BOOST_TEST((y(n - 1) == 5 && y(n - 2) == 0));
}

BOOST_AUTO_TEST_CASE(few_rows_read_the_large_operand_once) {
  const tilia::scoped_settings scope({tilia::product_method::automatic, 0});
  const rows<float> b = pattern<float>(1200, 1000, 1);
  const auto large = matrix_of(b);
  for (const std::size_t m : {1U, 8U}) {
    const auto a = matrix_of(pattern<float>(m, 1200));
    matrix<float> c(m, 1000);
    const tilia::plan whole = tilia::plan_of([&] { c = prod(a, large); });
    BOOST_TEST(holds(c, loop_product(rows_of(a), b)));
    BOOST_TEST(whole.workspace_bytes < sizeof(float) * 1200 * 1000); // it is not packed
    if (m == 1)
      BOOST_TEST(whole.kernels ==
                 tilia::plan_of([&] { row(c, 0) = prod(row(a, 0), large); }).kernels);
  }
}

BOOST_AUTO_TEST_CASE_TEMPLATE(every_tiling_of_the_portable_kernel_is_right, T, tiled_types) {
  using namespace tilia::detail;
  const bool tall = std::is_same_v<T, float>; // the skinny tilings lie either way
  const rows<T> a = pattern<T>(tall ? 259 : 37, 151);
  const rows<T> b = pattern<T>(151, tall ? 135 : 131, 1);
  const auto formula = prod(matrix_of(a), matrix_of(b));
  execution run(thread_options(), tilia::current_device().context());
  const matrix<T> c(a.size(), b[0].size());
  lowered form(formula);
  const product whole(run, {c.resolve(), &form.root(), &form.root()}, true);
  const std::vector<tiled_choice> choices =
      tiled_choices(run.profile(), whole.shape(), {}, reading::direct);
  BOOST_TEST(!choices.empty());
  for (const tiled_choice& choice : choices) {
    std::fill_n(c.resolve().memory->write_on_host(), c.resolve().memory->bytes(), std::byte{1});
    BOOST_TEST(multiply_direct(whole, choice));
    BOOST_CHECK_MESSAGE(holds(c, loop_product(a, b)), choice.tiles.tile.rows
                                                          << 'x' << choice.tiles.tile.columns << 'x'
                                                          << choice.tiles.depth);
  }
}

BOOST_AUTO_TEST_CASE(a_deep_gram_product_is_exact_by_every_method) {
  const rows<float> entries = pattern<float>(4099, 270);
  const rows<float> expected = loop_product(transposed(entries), entries);
  const auto a = matrix_of(entries);
  // A CPU is slow to build the gpu kernels, and takes strips.
  const bool is_cpu = tilia::current_device().type() == tilia::device_type::cpu;
  in_each(is_cpu ? std::vector{on_device} : every_method(), [&](const way& /*chosen*/) {
    BOOST_TEST(holds(matrix<float>(prod(trans(a), a)), expected));
    BOOST_TEST(holds(matrix<float>(prod(trans(a), matrix<float>(a))), expected));
  });
}

BOOST_AUTO_TEST_SUITE_END()
