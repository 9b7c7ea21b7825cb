#include "files/scratch.hpp"

#include <array>
#include <complex>
#include <cstdint>
#include <limits>
#include <string>
#include <vector>

BOOST_AUTO_TEST_SUITE(matrix_market)

using namespace tests;
using tilia::matrix;

namespace {

template <class T = double>
matrix<T> mtx(const std::string& rest, const tilia::load_options& options = {}) {
  return scratch_file("a.mtx", "%%MatrixMarket " + rest).loaded<matrix<T>>(options);
}

} // namespace

BOOST_AUTO_TEST_CASE(an_array_runs_down_its_columns) {
  BOOST_TEST(
      holds(mtx("matrix array real general\n2 3\n1\n2\n3\n4\n5\n6\n"), {{1, 3, 5}, {2, 4, 6}}));
  BOOST_TEST(holds(mtx("matrix array real symmetric\n2 2\n1\n2\n3\n"), {{1, 2}, {2, 3}}));
  BOOST_TEST(holds(mtx<int>("matrix array integer skew-symmetric\n3 3\n1\n2\n3\n"),
                   {{0, -1, -2}, {1, 0, -3}, {2, 3, 0}}));
  BOOST_TEST(holds(mtx<std::complex<float>>("matrix array complex hermitian\n2 2\n1 0\n2 3\n4 0\n"),
                   {{{1, 0}, {2, -3}}, {{2, 3}, {4, 0}}}));
  BOOST_TEST(holds(mtx("vector array double general\n2\n1\n2\n"), {{1}, {2}}));
}

BOOST_AUTO_TEST_CASE(coordinates_count_from_one_and_repeats_add_up) {
  BOOST_TEST(holds(mtx("matrix coordinate real general\n2 3 3\n2 3 5\n1 1 1\n2 3 -7\n"),
                   {{1, 0, 0}, {0, 0, -2}}));
  BOOST_TEST(
      holds(mtx("matrix coordinate pattern symmetric\n2 2 2\n2 1\n2 2\n"), {{0, 1}, {1, 1}}));
  BOOST_TEST(
      holds(mtx("matrix coordinate real skew-symmetric\n2 2 1\n1 2 4\n"), {{0, 4}, {-4, 0}}));
  BOOST_TEST(holds(mtx("vector coordinate real general\n3 1\n2 4\n"), {{0}, {4}, {0}}));
}

BOOST_AUTO_TEST_CASE(case_and_spacing_are_free) {
  BOOST_TEST(holds(mtx(" MATRIX  Coordinate\tReal General\r\n\r\n% note\r\n  1 2 2\r\n\r\n   1 1  "
                       "3.\r\n1\t2 -2.5E1 "),
                   {{3, -25}}));
}

BOOST_AUTO_TEST_CASE(integers_of_64_bits_are_written_and_read_exactly) {
  const rows<std::int64_t> entries{{9007199254740993, std::numeric_limits<std::int64_t>::min()}};
  const scratch_file file("a.mtx");
  tilia::save(file.path(), matrix_of(entries));
  BOOST_TEST(
      file.bytes() ==
      "%%MatrixMarket matrix array integer general\n1 2\n9007199254740993\n-9223372036854775808\n");
  BOOST_TEST(holds(file.loaded<matrix<std::int64_t>>(), entries));
}

BOOST_AUTO_TEST_CASE(a_faulty_file_gets_the_line_or_the_counts) {
  const std::string general = "matrix coordinate integer general\n";
  const std::vector<std::array<std::string, 2>> cases{
      {general + "2 2 3\n1 1 1\n2 2 1\n", "calls for 3 entries, and the file holds 2"},
      {general + "2 2 3\n1 1 1\n2 2 1\n1 2 1\n2 1 1\n",
       "calls for 3 entries, and the file holds 4"},
      {general + "2 2 1000000000000\n1 1 1\n", "calls for 1000000000000 entries"},
      {"matrix array real general\n1000000 1000000\n1\n", "calls for 1000000000000 entries"},
      {general + "1 1 1\n1 1 2147483648\n", "line 3: the value in \"1 1 2147483648\" is outside"},
      {general + "1 1 1\n1 1 2.5\n", "line 3: the value in \"1 1 2.5\" is not a whole number"},
      {general + "1 1 2\n1 1 2147483647\n1 1 1\n", "line 4: the sum"},
      {general + "2 2 1\n0 1 1\n", "line 3: \"0\" is not a whole number from 1 to 2"},
      {general + "2 2 1\n1 3 1\n", "line 3: \"3\" is not a whole number from 1 to 2"},
      {general + "2 2 1\n1 1\n", "line 3: \"1 1\" should have 3 words"},
      {general + "-2 2 0\n", "line 2: \"-2\""},
      {general, "before its line of sizes"},
      {"matrix array complex general\n1 1\n1 2\n", "has an imaginary part"},
      {"matrix array pattern general\n0 0\n", "line 1: an array cannot be a pattern"},
      {"matrix dense real general\n0 0\n", "\"dense\" is none of array, coordinate"},
      {"matrix coordinate real symmetric\n2 3 0\n", "a 2x3 matrix has no symmetry"},
      {"matrix coordinate real symmetric\n2 2 2\n2 1 5\n1 2 5\n", "line 4: both triangles"},
      {"matrix coordinate real skew-symmetric\n2 2 1\n1 1 5\n", "line 3: the diagonal"},
      {"matrix array real skew-symmetric\n2 2\n-2147483648\n", "line 3: the mirror image"}};
  for (const auto& [text, message] : cases)
    BOOST_CHECK_EXCEPTION(mtx<std::int32_t>(text), tilia::format_error, says(message));
}

BOOST_AUTO_TEST_CASE(a_small_file_cannot_ask_for_a_huge_matrix) {
  BOOST_CHECK_EXCEPTION(mtx("matrix coordinate real general\n40000 40000 1\n1 1 1\n"),
                        tilia::memory_error, says("line 2: a dense 40000x40000 matrix"));
  const std::string small = "matrix coordinate real general\n2 2 0\n";
  tilia::load_options options;
  options.max_dense_bytes = 32;
  BOOST_TEST(holds(mtx(small, options), {{0, 0}, {0, 0}}));
  options.max_dense_bytes = 31;
  BOOST_CHECK_EXCEPTION(mtx(small, options), tilia::memory_error, says("max_dense_bytes is 31"));
}

BOOST_AUTO_TEST_CASE(a_sparse_file_may_have_any_name_and_count_from_zero) {
  const scratch_file file("a.coo");
  tilia::sparse_matrix<int> a(2, 3, {{0, 2, 7}});
  save_matrix_market(file.path(), a, 0);
  BOOST_TEST(file.bytes() == "%%MatrixMarket matrix coordinate integer general\n2 3 1\n0 2 7\n");
  load_matrix_market(file.path(), a = {}, 0);
  BOOST_TEST((a.size2() == 3 && a(0, 2) == 7));
  BOOST_CHECK_EXCEPTION(load_matrix_market(file.path(), a), tilia::format_error,
                        says("from 1 to 2"));
  file.write("%%MatrixMarket matrix coordinate integer general\n0 0 1\n0 0 7\n");
  BOOST_CHECK_THROW(load_matrix_market(file.path(), a, 0), tilia::format_error);
}

BOOST_AUTO_TEST_SUITE_END()
