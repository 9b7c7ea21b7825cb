// Which BLAS a call reaches. The next one in link order is next_blas.cpp, which only leaves a mark.
#include <boost/test/unit_test.hpp>

#include <tilia/blas.hpp>

#include <dlfcn.h>
#include <sys/wait.h>
#include <unistd.h>

#include <cmath>
#include <complex>
#include <vector>

extern "C" void cblas_dgemm(int layout, int transa, int transb, int m, int n, int k, double alpha,
                            const double* a, int lda, const double* b, int ldb, double beta,
                            double* c, int ldc);
extern "C" void cblas_zgemm(int layout, int transa, int transb, int m, int n, int k,
                            const void* alpha, const void* a, int lda, const void* b, int ldb,
                            const void* beta, void* c, int ldc);
namespace {

/// Where the program is not linked with that BLAS, this loads it as a plug-in would.
double mark_of_next_blas() {
  static void* const library = dlopen(NEXT_BLAS, RTLD_NOW | RTLD_LOCAL);
  return reinterpret_cast<double (*)()>(dlsym(library, "mark_of_next_blas"))();
}

/// The first entry of α·A·A + β·C, where A is full of `entry` and C of `old`.
double first_entry(int n, double alpha, double entry, double beta, double old) {
  const std::vector<double> a(static_cast<std::size_t>(n * n), entry);
  std::vector<double> c(a.size(), old);
  cblas_dgemm(101, 111, 111, n, n, n, alpha, a.data(), n, a.data(), n, beta, c.data(), n);
  return c[0];
}

bool child_takes_the_next_blas() {
  const double mark = mark_of_next_blas();
  const pid_t child = fork();
  if (child == 0)
    _exit(first_entry(100, 1, 1, 0, 0) == mark ? 0 : 1);
  int status = -1;
  waitpid(child, &status, 0);
  return status == 0;
}

} // namespace

// It comes first, so that the parent has not yet called GEMM.
BOOST_AUTO_TEST_CASE(a_fork_is_seen_before_any_call) { BOOST_TEST(child_takes_the_next_blas()); }

BOOST_AUTO_TEST_CASE(small_calls_go_on_to_the_next_blas) {
  const double mark = mark_of_next_blas();
  BOOST_TEST(tilia::blas::threshold() == 1e6); // from the environment
  BOOST_TEST(first_entry(99, 1, 1, 0, 0) == mark);
  BOOST_TEST(first_entry(100, 1, 1, 0, 0) == 100);
}

BOOST_AUTO_TEST_CASE(a_term_with_a_zero_factor_is_not_read) {
  BOOST_TEST(first_entry(100, 2, 1, 0, NAN) == 200);
  BOOST_TEST(first_entry(100, 0, NAN, 3, 2) == 6);
  BOOST_TEST(first_entry(100, 0, NAN, 0, NAN) == 0);
}

BOOST_AUTO_TEST_CASE(a_forked_child_does_not_wait_for_the_device) {
  BOOST_TEST(first_entry(100, 1, 1, 0, 0) == 100);
  BOOST_TEST(child_takes_the_next_blas());
}

BOOST_AUTO_TEST_CASE(a_call_that_seems_invalid_is_for_the_next_blas_to_judge) {
  const double mark = mark_of_next_blas();
  double c = 0;
  cblas_dgemm(102, 111, 111, 1, 1, 0, 1, &c, 1, &c, 0, 1, &c, 1);
  BOOST_TEST(c == mark);
}

BOOST_AUTO_TEST_CASE(an_operand_may_be_conjugated_and_not_transposed) {
  using complex = std::complex<double>;
  const std::vector<complex> a{{1, 2}, {3, 4}};
  const std::vector<complex> b{1, 10};
  const complex zero;
  complex c;
  cblas_zgemm(101, 114, 111, 1, 1, 2, b.data(), a.data(), 2, b.data(), 1, &zero, &c, 1);
  BOOST_TEST(c == complex(31, -42));
}
