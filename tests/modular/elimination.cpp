#include "support/modular.hpp"
#include "support/ways.hpp"

#include <algorithm>

BOOST_AUTO_TEST_SUITE(elimination)

using namespace tests;
using tilia::modulus;
using tilia::residue;

namespace {

struct reduction {
  rows<word> form;
  std::vector<std::size_t> pivot_columns;
  word determinant = 1;
};

word inverse_by_fermat(word x, word p) {
  word result = 1;
  for (word exponent = p - 2; exponent != 0; exponent /= 2, x = times(x, x, p))
    result = exponent % 2 != 0 ? times(result, x, p) : result;
  return result;
}

/// The textbook algorithm.
reduction reduce_by_loops(const rows<word>& a, word p) {
  reduction r{a, {}};
  for (std::size_t j = 0; j < a[0].size(); ++j) {
    const auto top = r.form.begin() + static_cast<std::ptrdiff_t>(r.pivot_columns.size());
    const auto pivot =
        std::find_if(top, r.form.end(), [&](const auto& row) { return row[j] != 0; });
    r.determinant = pivot == r.form.end()
                        ? 0
                        : times(r.determinant, pivot == top ? (*pivot)[j] : p - (*pivot)[j], p);
    if (pivot == r.form.end())
      continue;
    std::iter_swap(top, pivot);
    const word scale = inverse_by_fermat((*top)[j], p);
    for (word& x : *top)
      x = times(x, scale, p);
    for (auto row = r.form.begin(); row != r.form.end(); ++row)
      for (std::size_t c = a[0].size(); row != top && c-- > j;)
        (*row)[c] = ((*row)[c] + p - times((*row)[j], (*top)[c], p)) % p;
    r.pivot_columns.push_back(j);
  }
  return r;
}

/// Of rank r at most, with some columns that repeat others and some rows of zeros.
rows<word> deficient(word p, std::size_t m, std::size_t n, std::size_t r) {
  rows<word> a = product_modulo(random_below(p, m, r, 1), random_below(p, r, n, 2), p);
  for (std::size_t i = 0; i < m; ++i)
    for (std::size_t j = 0; j < n; ++j)
      a[i][j] = i < m / 2 && i % 9 != 4 ? 0 : a[i][j % 3 == 2 || j / 70 == 1 ? j / 2 : j];
  return a;
}

rows<word> identity(std::size_t n) {
  return tabulate<word>(n, n, [](std::size_t i, std::size_t j) { return i == j; });
}

void check_reduction(word p, const rows<word>& entries) {
  BOOST_TEST_INFO_SCOPE("modulo " << p << ", " << entries.size() << 'x' << entries[0].size());
  const reduction expected = reduce_by_loops(entries, p);
  const residues a = modulo(p, entries);
  const tilia::echelon_form found = rref(a);
  BOOST_TEST(found.pivot_columns == expected.pivot_columns);
  BOOST_TEST((values_of(found.entries) == expected.form));
  BOOST_TEST(rank(a) == expected.pivot_columns.size());
  if (a.size1() == a.size2())
    BOOST_TEST(determinant(a).value() == expected.determinant);

  const rows<word> basis = values_of(null_space(a));
  const std::size_t nullity = a.size2() - found.rank();
  BOOST_TEST((product_modulo(entries, basis, p) == filled<word>(a.size1(), nullity, 0)));
  rows<word> free;
  for (std::size_t j = 0; j < a.size2(); ++j)
    if (std::count(expected.pivot_columns.begin(), expected.pivot_columns.end(), j) == 0)
      free.push_back(basis[j]);
  BOOST_TEST((free == identity(nullity)));
}

} // namespace

BOOST_AUTO_TEST_CASE(the_echelon_form_is_that_of_the_textbook) {
  for (const word p : {word{2}, word{65521}, word{2305843009213693951}})
    on_host_and_device([p] {
      check_reduction(p, random_below(p, 1, 1, 1));
      check_reduction(p, random_below(p, 150, 150, 2));
      check_reduction(p, deficient(p, 300, 210, 100));
      check_reduction(p, deficient(p, 70, 200, 69));
      check_reduction(p, filled<word>(5, 70, 0));
    });
}

BOOST_AUTO_TEST_CASE(pivots_are_found_in_any_row_and_any_block) {
  rows<word> shuffled = identity(201);
  std::shuffle(shuffled.begin(), shuffled.end(), std::mt19937(5));
  check_reduction(3, shuffled);
  rows<word> sparse = random_below(3, 90, 2300, 1);
  for (std::vector<word>& row : sparse)
    for (std::size_t j = 0; j < row.size(); ++j)
      row[j] = j % 29 == 0 ? row[j] : 0;
  check_reduction(3, sparse);
}

BOOST_AUTO_TEST_CASE(the_determinant_of_a_large_product_of_triangles_is_known) {
  constexpr std::size_t n = 1300;
  const modulus p(251);
  residues r(tilia::random_matrix<int>(n, n, 1, tilia::uniform{1, 250}), p);
  word expected = 250; // for the one exchange
  for (std::size_t i = 0; i < n; ++i)
    expected = times(expected, r(i, i), 251);
  residues a = prod(triangular(r, tilia::unit_lower_tag()), triangular(r, tilia::upper_tag()));
  swap(row(a, 3), row(a, 1200));
  BOOST_TEST(determinant(a).value() == expected);
  BOOST_TEST((values_of(prod(a, inverse(a))) == identity(n)));
}

BOOST_AUTO_TEST_CASE(solutions_satisfy_their_systems) {
  constexpr word p = 2305843009213693951;
  on_host_and_device([&] {
    const rows<word> a = random_below(p, 131, 131, 1);
    const rows<word> b = random_below(p, 131, 3, 2);
    BOOST_TEST((product_modulo(a, values_of(solve(modulo(p, a), modulo(p, b))), p) == b));
    BOOST_TEST((product_modulo(a, values_of(inverse(modulo(p, a))), p) == identity(131)));
    const tilia::vector<residue> x =
        solve(residues({{0, 1}, {1, 0}}, modulus(7)), tilia::vector<int>{2, 3});
    BOOST_TEST((x(0) == 3 && x(1) == 2));
  });
}

BOOST_AUTO_TEST_CASE(empty_matrices_have_rank_zero) {
  const modulus p(5);
  BOOST_TEST(rank(residues(0, 3, p)) == 0U);
  BOOST_TEST(determinant(residues(0, 0, p)).value() == 1U);
  BOOST_TEST((values_of(null_space(residues(0, 3, p))) == identity(3)));
  BOOST_TEST(inverse(residues(0, 0, p)).modulus() == p);
}

BOOST_AUTO_TEST_CASE(what_cannot_be_solved_is_refused) {
  const residues singular({{1, 2}, {4, 1}}, modulus(7));
  BOOST_TEST(determinant(singular).value() == 0U);
  BOOST_CHECK_EXCEPTION(inverse(singular), tilia::singular_error, says("column 1 has no pivot"));
  BOOST_CHECK_THROW(solve(singular, residues(2, 1, modulus(5))), tilia::modulus_error);
  BOOST_CHECK_THROW(solve(singular, residues(3, 1, modulus(7))), tilia::shape_error);
  BOOST_CHECK_THROW(determinant(residues(2, 3, modulus(7))), tilia::shape_error);
  BOOST_CHECK_EXCEPTION(rank(residues(2, 2, modulus(561))), tilia::modulus_error,
                        says("rank: 561 is not prime"));
}

BOOST_AUTO_TEST_SUITE_END()
