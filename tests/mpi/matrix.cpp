#include <boost/test/unit_test.hpp>

#include "support/rows.hpp"

#include <tilia/blas.hpp>
#include <tilia/mpi.hpp>

extern "C" int pilaenv_(const int* context, const char* precision);

using namespace tests;
namespace mpi = tilia::mpi;

namespace {

struct with_mpi {
  with_mpi() {
    MPI_Init(nullptr, nullptr);
    tilia::blas::set_threshold(0);
  }
  with_mpi(const with_mpi&) = delete;
  with_mpi& operator=(const with_mpi&) = delete;
  ~with_mpi() { MPI_Finalize(); }
};

template <class T>
mpi::matrix<T> spread(const mpi::grid& on, const rows<T>& entries, std::size_t block = 32) {
  mpi::matrix<T> made(on, entries.size(), entries[0].size(), block);
  made.fill([&](std::size_t i, std::size_t j) { return entries[i][j]; });
  return made;
}

/// Only the root sees any entries.
template <class T>
void check_holds(const mpi::grid& on, const mpi::matrix<T>& found, const rows<T>& expected) {
  const int root = static_cast<int>(on.size1() * on.size2()) - 1;
  BOOST_TEST(holds(found.gather(root), on.rank() == root ? expected : rows<T>()));
}

using types = std::tuple<float, double, std::complex<float>, std::complex<double>>;

} // namespace

BOOST_TEST_GLOBAL_FIXTURE(with_mpi);

BOOST_AUTO_TEST_CASE_TEMPLATE(a_product_is_that_of_the_loop, T, types) {
  const mpi::grid on;
  const rows<T> a = pattern<T>(203, 311);
  const rows<T> b = pattern<T>(311, 157, 1);
  mpi::matrix<T> whole(on);
  whole.scatter(on.rank() == 0 ? matrix_of(a) : tilia::matrix<T>());
  check_holds(on, whole, a);
  check_holds(on, mpi::matrix<T>(prod(whole, spread(on, b, 50))), loop_product(a, b));
}

BOOST_AUTO_TEST_CASE(local_products_run_on_the_device_in_deep_panels) {
  const mpi::grid on;
  const auto a = spread(on, filled(2500, 1500, 1.F));
  const auto b = spread(on, filled(1500, 2500, 1.F));
  mpi::matrix<float> c(on);
  const tilia::plan done = tilia::plan_of([&] { c = prod(a, b); });
  BOOST_TEST((!done.methods.empty() && done.methods.size() <= 2 && done.methods[0] != "host"));
  check_holds(on, c, filled(2500, 2500, 1500.F));
  const int context = on.context();
  BOOST_TEST(pilaenv_(&context, "S") == 32); // for the user's own calls
}

BOOST_AUTO_TEST_CASE(transposes_scalars_and_overlap_work) {
  const mpi::grid on;
  const rows<double> p = pattern<double>(101, 101);
  const rows<double> q = pattern<double>(101, 101, 2);
  const rows<double> pq = loop_product(p, q);
  const auto a = spread(on, transposed(p));
  auto b = spread(on, q, 7);
  auto c = spread(on, pq);
  c = 3 * c - 2 * prod(trans(a), b);
  check_holds(on, c, pq);
  c -= prod(trans(a), trans(spread(on, transposed(q))));
  check_holds(on, c, filled(101, 101, 0.));
  c = prod(a, b) * 0 + b;
  check_holds(on, c, q);
  b = prod(trans(a), b);
  check_holds(on, b, pq);

  using complex = std::complex<double>;
  const auto z = spread(on, filled(3, 1, complex(1, 2)));
  check_holds(on, mpi::matrix<complex>(prod(herm(z), z)), filled(1, 1, complex(15)));
}

BOOST_AUTO_TEST_CASE(empty_products_are_zeros) {
  const mpi::grid on;
  auto c = spread(on, filled(3, 2, 9.));
  c = prod(mpi::matrix<double>(on, 3, 0), mpi::matrix<double>(on, 0, 2));
  check_holds(on, c, filled(3, 2, 0.));
  c = prod(mpi::matrix<double>(on, 0, 3), c);
  check_holds(on, c, rows<double>());
}

BOOST_AUTO_TEST_CASE(every_rank_refuses_what_does_not_fit) {
  const mpi::grid on;
  auto a = spread(on, pattern<double>(3, 4));
  BOOST_CHECK_EXCEPTION(a = prod(a, a), tilia::shape_error, says("4 and 3 must be equal"));
  BOOST_CHECK_THROW(a += prod(a, trans(a)), tilia::shape_error);
  BOOST_CHECK_EXCEPTION(a = prod(a, mpi::matrix<double>(mpi::grid(), 4, 4)), tilia::shape_error,
                        says("different grids"));
  BOOST_CHECK_THROW(a.gather(99), tilia::shape_error);
  BOOST_CHECK_THROW(mpi::matrix<double>(on, 3, 3, 0), tilia::shape_error);
  BOOST_CHECK_THROW(mpi::matrix<double>(on, 1000000, 1000000), tilia::memory_error);
  check_holds(on, a, pattern<double>(3, 4));
}

BOOST_AUTO_TEST_CASE(a_tall_product_fits_the_buffers_of_pblas) {
  const mpi::grid on;
  mpi::matrix<double> a(on, 66000, 20);
  a.fill([](std::size_t i, std::size_t /*j*/) { return i; });
  const mpi::matrix<double> c = prod(a, spread(on, filled(20, 30, 1.)));
  check_holds(on, c,
              tabulate<double>(66000, 30, [](std::size_t i, std::size_t) { return 20 * i; }));
}

// It takes 7 GB, so CTest runs it only with two ranks.
BOOST_AUTO_TEST_CASE(more_than_two_gibibytes_are_gathered_and_scattered,
                     *boost::unit_test::disabled()) {
  constexpr std::size_t n = 16400;
  const mpi::grid on;
  const auto entry = [](std::size_t i, std::size_t j) { return static_cast<double>(i + n * j); };
  mpi::matrix<double> a(on, n, n);
  a.fill(entry);
  const auto whole = a.gather();
  a = mpi::matrix<double>(on);
  a.scatter(whole);
  mpi::matrix<double> last(on, n, 1);
  last.fill([](std::size_t i, std::size_t /*j*/) { return i == n - 1; });
  check_holds(on, mpi::matrix<double>(prod(a, last)),
              tabulate<double>(n, 1, [&](std::size_t i, std::size_t) { return entry(i, n - 1); }));
  for (std::size_t j = 0; j < whole.size2(); ++j)
    BOOST_TEST_REQUIRE(whole(n - 1 - j, j) == entry(n - 1 - j, j));
}
