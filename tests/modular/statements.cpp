#include "support/modular.hpp"
#include "support/ways.hpp"

#include <tilia/adapters/eigen.hpp>

#include <sstream>

BOOST_AUTO_TEST_SUITE(residue_statements)

using namespace tests;
using tilia::matrix;
using tilia::modulus;
using tilia::modulus_error;
using tilia::residue;

namespace {

const std::vector<word> one_of_each_width{251, 2147483647, 9223372036854775783U};

template <class Entry> rows<word> entrywise(const rows<word>& like, word p, Entry entry) {
  return tabulate<word>(like.size(), like[0].size(),
                        [&](std::size_t i, std::size_t j) { return entry(i, j) % p; });
}

std::vector<word> values_of(const tilia::vector<residue>& x) {
  std::vector<word> values;
  copy(x, values);
  return values;
}

} // namespace

BOOST_AUTO_TEST_CASE(a_modulus_is_from_two_to_63_bits) {
  for (const std::int64_t p : {-7, 0, 1})
    BOOST_CHECK_EXCEPTION(modulus{p}, modulus_error, says(std::to_string(p) + " is not from 2"));
  BOOST_CHECK_THROW(modulus(word{1} << 63), modulus_error);
  for (word p = 2; p < 2000; ++p) {
    word divisor = 2;
    while (p % divisor != 0)
      ++divisor;
    BOOST_TEST(modulus(p).is_prime() == (divisor == p));
  }
  BOOST_TEST(modulus(9223372036854775783U).is_prime());
  BOOST_TEST(!modulus(3825123056546413051U).is_prime()); // it passes for the bases up to 23
}

BOOST_AUTO_TEST_CASE(residues_are_stored_no_wider_than_needed) {
  const auto bytes = [](word p) { return residues(1, 1, modulus(p)).resolve().memory->bytes(); };
  BOOST_TEST(bytes(256) == 1U);
  BOOST_TEST(bytes(257) == 2U);
  BOOST_TEST(bytes(65536) == 2U);
  BOOST_TEST(bytes(word{1} << 32) == 4U);
  BOOST_TEST(bytes((word{1} << 32) + 1) == 8U);
}

BOOST_AUTO_TEST_CASE(signs_follow_the_modulus) {
  on_host_and_device([] {
    const modulus p(7);
    residues c({{1, 1}}, p);
    c -= prod(residues({{2}}, p), residues({{3, -1}}, p));
    BOOST_TEST((tests::values_of(c) == rows<word>{{2, 3}}));
    c(0, 0) = -1;
    c(0, 1) *= c(0, 0);
    BOOST_TEST((tests::values_of(c) == rows<word>{{6, 4}}));
    BOOST_TEST((c(0, 0) == -1 && c(0, 0) / c(0, 1) == 5 && 2 - c(0, 1) == 5));
  });
}

BOOST_AUTO_TEST_CASE(an_entry_of_integers_is_reduced_too) {
  const modulus p(7);
  residues x({{3, 0}}, p);
  matrix<int> a{{-1}};
  x(0, 0) *= a(0, 0);
  x(0, 1) = a(0, 0);
  BOOST_TEST((tests::values_of(x) == rows<word>{{4, 6}}));
  BOOST_TEST((x(0, 1) == a(0, 0) && residue(a(0, 0), p) == 6 && (a(0, 0) * x(0, 0)).value() == 3));
}

BOOST_AUTO_TEST_CASE(the_calls_of_linbox_are_statements) {
  for (const word p : one_of_each_width)
    on_host_and_device([p] {
      const rows<word> a = random_below(p, 21, 21, 1);
      const rows<word> b = random_below(p, 21, 21, 2);
      const rows<word> c = random_below(p, 21, 21, 3);
      const rows<word> ab = product_modulo(a, b, p);
      residues x = modulo(p, a);
      const residues y = modulo(p, b);
      residues z = modulo(p, c);
      const residue alpha(p - 2, modulus(p));
      const tilia::plan done = tilia::plan_of([&] { z = alpha * prod(x, y) - 3 * z; });
      BOOST_TEST(done.temporaries == 0U);
      BOOST_TEST((tests::values_of(z) == entrywise(a, p, [&](std::size_t i, std::size_t j) {
                    return times(p - 2, ab[i][j], p) + times(p - 3, c[i][j], p);
                  })));
      x = prod(x, y);
      BOOST_TEST((tests::values_of(x) == ab));
    });
}

BOOST_AUTO_TEST_CASE(element_wise_statements_fuse) {
  for (const word p : one_of_each_width)
    on_host_and_device([p] {
      const rows<word> a = random_below(p, 40, 40, 1);
      const rows<word> b = random_below(p, 40, 40, 2);
      const rows<int> n = pattern<int>(40, 40);
      const residues x = modulo(p, a);
      const residues y = modulo(p, b);
      const auto integers = matrix_of(n);
      residues z;
      const tilia::plan done = tilia::plan_of([&] {
        z = element_prod(x, trans(y)) / 5 + -x + integers - 9 * tilia::identity_matrix<residue>(40);
      });
      BOOST_TEST(done.kernels.size() <= 1U);
      const rows<word> got = tests::values_of(z);
      // Five times the result, less its other terms, is the product.
      BOOST_TEST((entrywise(a, p, [&](std::size_t i, std::size_t j) {
                    const wide rest = wide{got[i][j]} + a[i][j] + static_cast<word>(3 - n[i][j]) +
                                      p - 3 + (i == j ? 9 : 0);
                    return rest * 5;
                  }) == entrywise(a, p, [&](std::size_t i, std::size_t j) {
                    return wide{a[i][j]} * b[j][i];
                  })));
    });
}

BOOST_AUTO_TEST_CASE(vectors_multiply_and_sum) {
  for (const word p : one_of_each_width)
    on_host_and_device([p] {
      constexpr std::size_t n = 70001;
      const rows<word> a = random_below(p, 3, n, 1);
      const residues x = modulo(p, a);
      const rows<word> sums = product_modulo(a, transposed(rows<word>{a[1]}), p);
      BOOST_TEST(values_of(prod(x, row(x, 1))) == transposed(sums)[0]);
      const tilia::scalar<residue> dot = inner_prod(row(x, 0), row(x, 1));
      BOOST_TEST(dot.value().value() == sums[0][0]);
      BOOST_TEST((dot == sums[0][0] && dot / dot == 1 && dot != dot + 1));
      BOOST_TEST(prod(x, trans(x))(2, 1).value() == sums[2][0]);
      const std::vector<word> running = values_of(dot * inclusive_scan(row(x, 2)));
      wide total = 0;
      for (const word entry : a[2])
        total += entry;
      BOOST_TEST(running.back() == times(static_cast<word>(total % p), sums[0][0], p));
    });
}

BOOST_AUTO_TEST_CASE(views_and_nested_products_keep_the_modulus) {
  on_host_and_device([] {
    constexpr word p = 251;
    const rows<word> a = random_below(p, 9, 9, 1);
    residues all(20, 20, modulus(p));
    const auto corner = subslice(all, 1, 2, 9, 18, -2, 9);
    subslice(all, 1, 2, 9, 18, -2, 9) = modulo(p, a);
    const rows<word> cube = product_modulo(product_modulo(a, a, p), a, p);
    BOOST_TEST((tests::values_of(prod(prod(corner, corner), corner)) == cube));
    BOOST_TEST((tests::values_of(power(corner, 3)) == cube));
    BOOST_TEST((tests::values_of(prod(corner, tilia::identity_matrix<int>(9))) == a));
    all.resize(4, 21);
    BOOST_TEST(all(3, 18) == a[1][0]);
    BOOST_TEST(residues(diag(row(all, 1))).modulus() == modulus(p));
  });
}

BOOST_AUTO_TEST_CASE(powers_work_for_any_modulus) {
  const residues step({{1, 1}, {1, 0}}, modulus(1000000000000));
  BOOST_TEST(power(step, 100)(0, 1).value() == 179261915075U); // F(100) = 354224848179261915075
  BOOST_TEST((tests::values_of(power(step, 0)) == rows<word>{{1, 0}, {0, 1}}));
  BOOST_TEST(power(matrix<int>{{1, 1}, {1, 0}}, 10)(0, 1) == 55);
  BOOST_CHECK_EXCEPTION(power(step, -2), tilia::error, says("power(inverse(A), 2)"));
  BOOST_CHECK_THROW(power(residues(2, 3, modulus(5)), 2), tilia::shape_error);
}

BOOST_AUTO_TEST_CASE(copy_takes_any_whole_numbers) {
  on_host_and_device([] {
    residues x(0, 0, modulus(1000003));
    copy(rows<std::int64_t>{{-1, INT64_MIN, INT64_MAX}}, x);
    BOOST_TEST((tests::values_of(x) == rows<word>{{1000002, 324658, 675344}}));
    copy(rows<word>{{UINT64_MAX}}, x);
    BOOST_TEST(x(0, 0).value() == 350686U);
    copy(rows<std::int8_t>{{-128}, {127}}, x);
    BOOST_TEST((tests::values_of(x) == rows<word>{{999875}, {127}}));
    copy(rows<double>{{-2, -0., 0x1p64, -0x1p63}}, x);
    BOOST_TEST((tests::values_of(x) == rows<word>{{1000001, 0, 350687, 324658}}));
    Eigen::MatrixXf back;
    copy(x, back);
    BOOST_TEST(back(0, 0) == 1000001.F);
    std::istringstream text("[1,2]((-3,4))");
    text >> x;
    BOOST_TEST((std::ostringstream() << x << x(0, 0)).str() == "[1,2]((1000000,4))1000000");
  });
}

BOOST_AUTO_TEST_CASE(what_has_no_meaning_is_refused_and_changes_nothing) {
  residues x({{1, 2}, {3, 4}}, modulus(300));
  const residues other(2, 2, modulus(11));
  BOOST_CHECK_EXCEPTION(x = prod(x, other), modulus_error,
                        says("modulo 300 and the right is modulo 11"));
  BOOST_CHECK_THROW(x += other, modulus_error);
  BOOST_CHECK_THROW(x = other, modulus_error);
  BOOST_CHECK_THROW(row(x, 0) = row(other, 0), modulus_error);
  BOOST_CHECK_THROW(x(0, 0) = other(0, 0), modulus_error);
  BOOST_CHECK_THROW(x *= other(0, 0), modulus_error);
  BOOST_CHECK_EXCEPTION(x /= 6, modulus_error, says("6 has no inverse modulo 300"));
  BOOST_CHECK_THROW(x = element_div(x, x), modulus_error);
  BOOST_CHECK_EXCEPTION(copy(rows<double>{{1, 2}, {2.5, 4}}, x), modulus_error,
                        says("(1, 0) is 2.5"));
  BOOST_CHECK_THROW(copy(rows<float>{{NAN}}, x), modulus_error);
  BOOST_CHECK_THROW(copy(rows<float>{{INFINITY}}, x), modulus_error);
  BOOST_CHECK_THROW(matrix<int>(tilia::element_cast<int>(residues(1, 1, modulus(4294967311)))),
                    modulus_error);
  rows<std::uint8_t> narrow;
  BOOST_CHECK_EXCEPTION(copy(x, narrow), modulus_error, says("up to 255"));
  BOOST_TEST((tests::values_of(x) == rows<word>{{1, 2}, {3, 4}}));

  BOOST_CHECK_EXCEPTION(residues(2, 2), modulus_error, says("no modulus"));
  residues unset;
  BOOST_CHECK_THROW(copy(rows<int>{{1}}, unset), modulus_error);
  BOOST_CHECK_THROW(unset = tilia::identity_matrix<residue>(2), modulus_error);
}

BOOST_AUTO_TEST_CASE(moves_and_swaps_take_the_modulus_along) {
  std::vector<residues> images{residues({{1}}, modulus(5)), residues({{300}}, modulus(701)),
                               residues({{2}}, modulus(3))};
  swap(images[0], images[2]);
  images.erase(images.begin());
  BOOST_TEST(images[0].modulus() == modulus(701));
  BOOST_TEST(images[0](0, 0).value() == 300U);
  BOOST_TEST(images[1].modulus() == modulus(5));
}

BOOST_AUTO_TEST_SUITE_END()
