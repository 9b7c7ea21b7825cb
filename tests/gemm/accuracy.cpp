// The promises of doc/accuracy.md, by every method, on data that is hard for each.
#include "support/rows.hpp"
#include "support/ways.hpp"

#include "ops/exact/emulation.hpp"

#include <algorithm>
#include <cmath>
#include <functional>
#include <limits>
#include <numeric>
#include <random>

BOOST_AUTO_TEST_SUITE(accuracy)

using namespace tests;
using tilia::matrix;

namespace {

using reals = std::tuple<float, double>;

// Just inside whole tiles, so that packed copies fit their allowance.
constexpr std::size_t m = 125;
constexpr std::size_t n = 123;

std::mt19937_64 engine;
double uniform(double low = -1) { return std::uniform_real_distribution<double>(low, 1)(engine); }
double gaussian() { return std::normal_distribution<double>()(engine); }

/// An entry of A by (i, l), or of B by (j, l).
using family = std::function<double(std::size_t, std::size_t)>;

const family signed_uniform = [](std::size_t, std::size_t) { return uniform(); };
const family positive = [](std::size_t, std::size_t) { return uniform(0); };
const family normal = [](std::size_t, std::size_t) { return gaussian(); };
const family heavy_tailed = [](std::size_t, std::size_t) {
  return uniform() / 2 * std::exp(4 * gaussian());
};

family graded(int sign) {
  return [sign](std::size_t, std::size_t l) {
    return std::ldexp(uniform(), sign * (static_cast<int>(l % 60) - 30));
  };
}
family scaled(int exponent) {
  return [exponent](std::size_t, std::size_t) { return std::ldexp(uniform(), exponent); };
}

template <class T> struct problem {
  problem(const family& of_a, const family& of_b, std::size_t k = 512) {
    engine.seed(k);
    a = tabulate<T>(m, k, of_a);
    b = transposed(tabulate<T>(n, k, of_b));
  }
  rows<T> a;
  rows<T> b;
};

template <class T> rows<T> absolute(const rows<T>& x) {
  return tabulate<T>(x.size(), x[0].size(),
                     [&](std::size_t i, std::size_t j) { return std::abs(x[i][j]); });
}

/// The largest error over (|A||B|)ᵢⱼ, in units of u. Each entry may also lose k times the smallest
/// number to underflow. An entry that is not finite must be just where the plain loop has one.
template <class T> class error_measure {
public:
  explicit error_measure(const problem<T>& p)
      : exact_(loop_product_in<long double>(p.a, p.b)),
        magnitude_(loop_product_in<long double>(absolute(p.a), absolute(p.b))),
        loop_(loop_product(p.a, p.b)),
        underflow_(static_cast<long double>(p.b.size()) * std::numeric_limits<T>::denorm_min()) {}

  double of(const rows<T>& c) const {
    long double worst = 0;
    for (std::size_t i = 0; i < m; ++i)
      for (std::size_t j = 0; j < n; ++j) {
        if (!std::isfinite(loop_[i][j]) || !std::isfinite(c[i][j])) {
          if (c[i][j] != loop_[i][j] && !(std::isnan(c[i][j]) && std::isnan(loop_[i][j])))
            return std::numeric_limits<double>::infinity();
        } else if (const long double error = std::abs(c[i][j] - exact_[i][j]) - underflow_;
                   error > 0) {
          worst = std::max(worst, error / magnitude_[i][j]);
        }
      }
    return static_cast<double>(worst) / (std::numeric_limits<T>::epsilon() / 2);
  }
  double of_loop() const { return of(loop_); }

private:
  rows<long double> exact_;
  rows<long double> magnitude_;
  rows<T> loop_;
  long double underflow_;
};

enum class within { the_bound, twice_the_loop, nothing };

/// `float_method` is what the scan must choose on tensor cores, if it is not empty.
template <class T> void check(const problem<T>& p, within limit, const std::string& float_method) {
  const error_measure<T> error(p);
  const double bound = static_cast<double>(p.b.size()) + 2;
  const double allowed = limit == within::nothing     ? 0
                         : limit == within::the_bound ? bound
                                                      : std::min(bound, 2 * error.of_loop());
  BOOST_TEST_INFO_SCOPE("k = " << p.b.size());
  std::vector<way> ways = every_method();
  if (std::is_same_v<T, double>)
    ways.push_back({"emulated", {tilia::product_method::emulated, 0}});
  in_each(ways, [&](const way& chosen) {
    matrix<T> c;
    const tilia::plan done = tilia::plan_of([&] { c = prod(matrix_of(p.a), matrix_of(p.b)); });
    BOOST_TEST(error.of(rows_of(c)) <= allowed);
    if (chosen.name == "tensor" && !float_method.empty())
      BOOST_TEST(done.methods.front() == (std::is_same_v<T, float> ? float_method : "tensor f64"));
    if (chosen.name == "mma" && std::is_same_v<T, float> && !float_method.empty())
      BOOST_TEST(done.methods.front() ==
                 (float_method == "direct" ? float_method : "mma" + float_method.substr(6)));
  });
}

const std::string fp16 = "tensor fp16x3";
const std::string bf16 = "tensor bf16x6";
const std::string plain = "direct";

} // namespace

BOOST_AUTO_TEST_CASE_TEMPLATE(random_data_errs_at_most_twice_as_much_as_the_loop, T, reals) {
  for (const std::size_t k : {128U, 256U, 2047U}) {
    for (const family& level : {signed_uniform, positive, normal})
      check<T>({level, level, k}, within::twice_the_loop, k >= 256 ? fp16 : bf16);
    check<T>({heavy_tailed, heavy_tailed, k}, within::twice_the_loop, bf16);
    check<T>({graded(1), graded(-1), k}, within::twice_the_loop, bf16);
  }
}

BOOST_AUTO_TEST_CASE_TEMPLATE(a_permutation_is_exact, T, reals) {
  const family permutation = [](std::size_t j, std::size_t l) { return l == j * 37 % 512; };
  const family all_ones = [](std::size_t i, std::size_t l) { // each piece rounds up
    return std::ldexp(1 - static_cast<double>(l % 4) * std::numeric_limits<T>::epsilon() / 2,
                      static_cast<int>(i) - 60);
  };
  for (const family& other : {normal, heavy_tailed, all_ones}) {
    check<T>({other, permutation}, within::nothing, bf16);
    check<T>({permutation, other}, within::nothing, bf16);
  }
}

BOOST_AUTO_TEST_CASE(whole_numbers_are_exact_up_to_the_limit) {
  const auto whole = [](unsigned least, unsigned most) -> family {
    return [=](std::size_t, std::size_t) {
      return std::uniform_int_distribution(least, most)(engine);
    };
  };
  check<float>({whole(0, 63), whole(0, 63), 4096}, within::nothing, fp16);
  check<float>({whole(250, 256), whole(250, 256), 256}, within::nothing, fp16);
  check<float>({whole(65000, 65536), whole(1, 1), 256}, within::nothing, fp16);
  check<float>({whole(131000, 131072), whole(1, 1), 128}, within::nothing, bf16);
  check<float>({whole(355, 362), whole(355, 362), 128}, within::nothing, bf16);
}

BOOST_AUTO_TEST_CASE_TEMPLATE(inf_and_nan_reach_only_their_own_rows_and_columns, T, reals) {
  problem<T> p(signed_uniform, signed_uniform, 509);
  p.a[3][508] = std::numeric_limits<T>::infinity();
  check(p, within::the_bound, plain);
  p.a[3][508] = 1;
  p.b[0][n - 1] = std::numeric_limits<T>::quiet_NaN();
  p.b[77][5] = -std::numeric_limits<T>::infinity();
  p.a[9][77] = 0;
  check(p, within::the_bound, plain);
}

BOOST_AUTO_TEST_CASE(the_ends_of_the_range_are_reached) {
  const auto all = [](double value) -> family {
    return [=](std::size_t, std::size_t) { return value; };
  };
  check<float>({all(1e-35), all(1e10)}, within::the_bound, bf16);
  check<float>({scaled(-100), scaled(-20)}, within::the_bound, fp16);
  check<float>({scaled(127), scaled(-8)}, within::the_bound, fp16);
  check<float>({scaled(127), scaled(-110)}, within::the_bound, fp16);
  if (tilia::current_device().limits().has_subnormals) {
    check<float>({scaled(-130), scaled(100)}, within::the_bound, bf16);
    check<float>({scaled(-130), scaled(110)}, within::the_bound, plain);
    const family fading = [](std::size_t i, std::size_t l) {
      return std::ldexp(uniform(), -static_cast<int>((i + l) % 160));
    };
    check<float>({fading, fading}, within::the_bound, bf16);
    check<float>({fading, [](std::size_t j, std::size_t l) { return l == j; }}, within::nothing,
                 bf16);
  }
  const family diagonal = [](std::size_t i, std::size_t l) { return i == l ? 1.843e19 : 0; };
  check<float>({diagonal, diagonal}, within::the_bound, plain);
  // Every term is normal, but the products of its smaller pieces are not.
  const family barely = [](std::size_t, std::size_t l) {
    return l % 2 == 0 ? 0 : std::ldexp(1 + uniform(0), -63);
  };
  check<float>({barely, barely}, within::the_bound, bf16);
}

BOOST_AUTO_TEST_CASE(an_operands_scalar_is_applied_before_the_product) {
  by_every_method([] {
    for (const std::size_t size : {1U, 256U}) {
      const auto a = matrix_of(tabulate<float>(
          size, size, [](std::size_t i, std::size_t j) { return i == j ? 1e20 : 0; }));
      const matrix<float> c = prod(1e-20F * a, a);
      BOOST_TEST(c(0, 0) == 1e20F, boost::test_tools::tolerance(1e-6F));
    }
  });
}

BOOST_AUTO_TEST_CASE(zero_rows_and_triangles_keep_the_bound) {
  const family zero_rows = [](std::size_t i, std::size_t) { return i % 3 == 0 ? 0 : uniform(); };
  const family triangle = [](std::size_t i, std::size_t l) { return l <= 4 * i ? uniform() : 0; };
  check<float>({zero_rows, zero_rows}, within::the_bound, fp16);
  check<float>({triangle, triangle}, within::the_bound, bf16);
  check<float>({signed_uniform, triangle}, within::the_bound, bf16);
  // Blocks of zeros are skipped, at either end of the depth, and even all of it.
  const auto between = [](std::size_t first, std::size_t end) -> family {
    return [=](std::size_t, std::size_t l) { return l >= first && l < end ? uniform() : 0; };
  };
  for (const std::size_t first : {0U, 63U, 64U, 330U, 511U})
    check<float>({between(0, 130), between(first, first + 65)}, within::the_bound, bf16);
}

BOOST_AUTO_TEST_CASE(half_zeros_times_dense_data_are_level) {
  const family rectified = [](std::size_t, std::size_t) { return std::max(gaussian(), 0.); };
  check<float>({rectified, normal, 1024}, within::twice_the_loop, fp16);
  check<float>({normal, rectified, 1024}, within::twice_the_loop, fp16);
  check<float>({rectified, rectified, 1024}, within::twice_the_loop, bf16);
}

BOOST_AUTO_TEST_CASE(one_odd_entry_in_level_data_is_found) {
  for (const std::size_t l : {0U, 1023U, 1024U, 1278U}) {
    problem<float> p(signed_uniform, signed_uniform, 1279);
    p.a[m - 1][l] = 1e9F; // it meets zeros, so the rest of its row is all that counts
    std::fill(p.b[l].begin(), p.b[l].end(), 0.F);
    check(p, within::twice_the_loop, bf16);
    p.a[m - 1][l] = 1e-30F;
    check(p, within::twice_the_loop, fp16);
    p.b[l][n - 1] = 1e9F;
    check(p, within::the_bound, "");
  }
}

BOOST_AUTO_TEST_CASE(data_at_the_edge_of_level_keeps_the_bound) {
  // The entries that fp16 drops meet the other operand's largest, and the rest are as small as is
  // allowed. `tiny` of 256 are dropped.
  const auto edge = [](std::size_t shift, std::size_t tiny) -> family {
    return [=](std::size_t, std::size_t l) {
      const std::size_t place = (l + shift) % 256;
      return std::ldexp(1 + uniform(0) / 64, place < tiny                  ? -41
                                             : place >= 128 && place < 224 ? 0
                                                                           : -7);
    };
  };
  check<float>({edge(0, 96), edge(128, 96), 256}, within::the_bound, fp16);
  check<float>({edge(0, 97), edge(128, 96), 256}, within::the_bound, bf16);
  check<float>({edge(0, 96), edge(128, 97), 256}, within::the_bound, bf16);
}

BOOST_AUTO_TEST_CASE(each_part_of_a_complex_product_keeps_its_own_bound) {
  using complex = std::complex<float>;
  by_every_method([] {
    const matrix<complex> c =
        prod(matrix<complex>(128, 512, complex(1, 1e-13F)), matrix<complex>(512, 128, 1));
    BOOST_TEST(c(5, 7).real() == 512);
    BOOST_TEST(c(5, 7).imag() == 5.12e-11F, boost::test_tools::tolerance(1e-5F));
  });
}

BOOST_AUTO_TEST_CASE(a_product_repeats_bit_for_bit) {
  const problem<float> p(normal, normal, 9000);
  by_every_method([&] {
    const rows<float> first = rows_of(matrix<float>(prod(matrix_of(p.a), matrix_of(p.b))));
    for (int again = 0; again < 2; ++again)
      BOOST_TEST(holds(matrix<float>(prod(matrix_of(p.a), matrix_of(p.b))), first));
  });
}

BOOST_AUTO_TEST_CASE(doubles_are_emulated_only_where_that_is_as_accurate) {
  const tilia::scoped_settings scope({tilia::product_method::emulated, 0});
  const auto is_emulated = [](const problem<double>& p) {
    check(p, within::the_bound, "");
    const tilia::plan done =
        tilia::plan_of([&] { matrix<double>(prod(matrix_of(p.a), matrix_of(p.b))); });
    return done.methods.front().contains("int8");
  };
  for (const std::size_t k : {256U, 1000U, 4096U}) {
    // The worst that passes: the small quarters of the two operands avoid each other, the rest but
    // one entry is as small as is allowed, and every entry loses almost 1 when it is cut.
    const tilia::detail::emulation how = tilia::detail::emulation_for(static_cast<std::int64_t>(k));
    const auto worst = [&](std::size_t quarter, int reach) -> family {
      return [=](std::size_t /*row*/, std::size_t l) {
        const double almost_one = std::ldexp(0.999, 1 - how.bits);
        if (l == k / 4 * (1 - quarter))
          return 1.999;
        return (l / (k / 4) == quarter ? 0 : std::ldexp(1, -reach)) + almost_one;
      };
    };
    BOOST_TEST(is_emulated({worst(0, how.reach), worst(1, how.reach), k}));
    BOOST_TEST(!is_emulated({worst(0, how.reach), worst(1, how.reach + 1), k}));
    const family largest = [](std::size_t i, std::size_t) {
      return i % 2 == 0 ? 2 - 0x1p-52 : 0x1p-52 - 2;
    };
    BOOST_TEST(is_emulated({largest, largest, k}));
  }
  const family wide_rows = [](std::size_t i, std::size_t) {
    return i == 3 ? 0 : std::ldexp(gaussian(), static_cast<int>(i) * 8 - 530);
  };
  BOOST_TEST(is_emulated({wide_rows, wide_rows}));
  BOOST_TEST(is_emulated({scaled(890), scaled(-890)}));
  BOOST_TEST(!is_emulated({scaled(1000), scaled(-1000)}));
  BOOST_TEST(!is_emulated({graded(1), graded(-1)}));
  for (const double odd : {INFINITY, NAN})
    BOOST_TEST(!is_emulated(
        {normal, [=](std::size_t j, std::size_t l) { return j + l == 7 ? odd : uniform(); }}));
}

using short_floats = std::tuple<tilia::half, tilia::bfloat16>;

BOOST_AUTO_TEST_CASE_TEMPLATE(sixteen_bit_products_are_summed_in_float, T, short_floats) {
  const auto rounded = [](const family& of) -> family {
    return [of](std::size_t i, std::size_t l) { return static_cast<float>(T(of(i, l))); };
  };
  const family with_specials = [](std::size_t i, std::size_t l) {
    return i == l ? (i == 2 ? INFINITY : 0x1p-20) : gaussian();
  };
  for (const family& entries : {signed_uniform, positive, with_specials}) {
    const problem<float> p(rounded(entries), rounded(entries), 1000);
    const error_measure<float> error(p);
    const matrix<T> a = matrix_of(p.a);
    const matrix<T> b = matrix_of(p.b);
    in_each(every_method(), [&](const way& chosen) {
      matrix<float> c;
      const tilia::plan done = tilia::plan_of([&] { c = prod(a, b); });
      BOOST_TEST(error.of(rows_of(c)) <= 2 * error.of_loop());
      if (chosen.name == "tensor" || chosen.name == "mma")
        BOOST_TEST(done.methods.front() ==
                   chosen.name + (std::is_same_v<T, tilia::half> ? " fp16" : " bf16"));
    });
  }
}

BOOST_AUTO_TEST_SUITE_END()
