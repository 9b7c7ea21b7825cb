// Each case must fail to compile, with the message in its comment. With no case, this compiles.
#include <tilia/ublas.hpp>

void misuse(tilia::matrix<float>& a, const tilia::matrix<float>& fixed) {
  a = fixed;
#if CASE == 1 // write prod
  a = a * a;
#elif CASE == 2  // a view of something const
  subrange(fixed, 0, 1, 0, 1) = a;
#elif CASE == 3  // an element is an integer
  tilia::matrix<bool> flags(1, 1);
#elif CASE == 4  // is no number
  auto kept = a(0, 0);
  float number = kept;
#elif CASE == 5  // needs a complex destination
  a = tilia::matrix<std::complex<float>>(1, 1);
#elif CASE == 6  // assign a matrix to a matrix
  a = row(fixed, 0);
#elif CASE == 7  // write a vector as each_row
  a = a + row(a, 0);
#elif CASE == 8  // write inner_prod
  prod(row(a, 0), row(a, 0));
#elif CASE == 9  // there is norm_frobenius
  norm_2(a);
#elif CASE == 10 // for real numbers only
  max(tilia::vector<std::complex<float>>(1));
#elif CASE == 11 // would not live long enough
  tilia::wrap(std::vector<float>(3));
#elif CASE == 12 // only a vector takes one index
  a(0) = 1;
#elif CASE == 13 // write a vector as each_row
  element_prod(a, row(a, 0));
#elif CASE == 14 // a formula is no destination
  auto twice = 2 * row(a, 0);
  twice = 2 * row(a, 1);
#elif CASE == 15 // as precise as the matrix
  inplace_solve(tilia::matrix<double>(1, 1), a, tilia::lower_tag());
#elif CASE == 16 // serialization is left out
  tilia::ublas::compressed_matrix<float>().serialize(a, 0);
#elif CASE == 17 // residues combine only with residues and integers
  tilia::matrix<tilia::residue> x = 0.5 * tilia::matrix<tilia::residue>();
#elif CASE == 18 // residues have no size or order
  norm_frobenius(tilia::matrix<tilia::residue>());
#elif CASE == 19 // cast other numbers to one
  tilia::residue() * 2.0;
#elif CASE == 20 // different types|is ambiguous
  a(0, 0) = a(0, 1) > 0 ? a(0, 1) : 0;
#elif CASE == 21 // different types|is ambiguous
  a(0, 0) = a(0, 1) > 0 ? 2 * sum(a) : 0;
#elif CASE == 22 // different types|is ambiguous
  tilia::vector<double> precise(1);
  a(0, 0) = a(0, 1) > 0 ? 0.F : precise(0);
#elif CASE == 23 // takes no value for new entries
  tilia::vector<float>(3).resize(5, 0.0);
#elif CASE == 24 // takes no value for new entries
  a.resize(5, 5, 0);
#elif CASE == 25 // takes no value for new entries
  tilia::ublas::vector<float>(3).resize(5, 0.0);
#elif CASE == 26 // takes no value for new entries
  tilia::ublas::symmetric_matrix<float>(3).resize(5, 5, 0.0);
#elif CASE == 27 // write element_exp
  a = exp(a);
#elif CASE == 28 // write element_abs
  a = abs(a - fixed);
#elif CASE == 29 // write size1
  a.resize(fixed.rows(), 1);
#elif CASE == 30 // write element_equal
  a(0, 0) = a == fixed;
#elif CASE == 31 // write find
  project(a, row(a, 0) > 0, tilia::range::all());
#elif CASE == 32 // sorting is for vectors
  a = sort(a);
#elif CASE == 33 // not for a batch
  sum(batch(a, 2));
#elif CASE == 34 // not for a batch
  batch(a, 2)(0, 0) = 1;
#elif CASE == 35 // not for a batch
  qr(batch(a, 2));
#elif CASE == 36 // a batch is made from one matrix
  batch(batch(a, 2), 2);
#elif CASE == 37 // not for a batch
  reshape(batch(a, 2), 4, 1);
#elif CASE == 38 // write prod
  tilia::sparse_matrix<float>() * tilia::sparse_matrix<float>();
#elif CASE == 39 // all sparse or all dense
  a - tilia::sparse_matrix<float>();
#elif CASE == 40 // write sparse_matrix
  tilia::sparse_matrix<float>() = a;
#endif
}
