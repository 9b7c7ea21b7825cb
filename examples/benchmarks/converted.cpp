// Times the same uBLAS programs on Tilia and on Boost.uBLAS.
#include "timing.hpp"

#include <boost/numeric/ublas/lu.hpp>
#include <boost/numeric/ublas/matrix.hpp>
#include <boost/numeric/ublas/matrix_sparse.hpp>
#include <boost/numeric/ublas/operation.hpp>
#include <tilia/ublas.hpp>

#include <functional>
#include <stdexcept>

/// A program whose data are ready. It gives a number, by which the libraries are compared.
using job = std::function<double()>;
constexpr std::size_t work_of_a_job = 2000000;

namespace converted {
namespace ublas = tilia::ublas;
#include "converted_programs.hpp"
} // namespace converted

namespace original {
namespace ublas = boost::numeric::ublas;
#include "converted_programs.hpp" // NOLINT(readability-duplicate-include)
} // namespace original

namespace {

void compare(const std::string& name, std::initializer_list<std::size_t> sizes,
             job (*on_tilia)(std::size_t), job (*on_ublas)(std::size_t)) {
  for (const std::size_t n : sizes) {
    const std::string title = name + ", " + std::to_string(n);
    if (!benchmarks::wanted(title))
      continue;
    const job our_job = on_tilia(n);
    const job their_job = on_ublas(n);
    double ours = 0;
    double theirs = 0;
    benchmarks::report(
        title, {{"Tilia", [&] { ours = our_job(); }}, {"uBLAS", [&] { theirs = their_job(); }}}, 0,
        "ms");
    if (!(std::abs(ours - theirs) <= 1e-9 * std::abs(theirs)))
      throw std::runtime_error(title + ": the results differ");
  }
}

} // namespace

void benchmarks::time_cases() {
  compare("d = a - b; norm_2(d)", {3, 32, 300}, converted::distances, original::distances);
  compare("a copy and two products", {6, 32, 100, 300}, converted::covariances,
          original::covariances);
  compare("vector sum", {32, 300, 2000, 100000}, converted::vector_sums, original::vector_sums);
  compare("inner product", {32, 300, 2000, 100000}, converted::inner_products,
          original::inner_products);
  compare("matrix sum", {32, 100, 300, 2000}, converted::matrix_sums, original::matrix_sums);
  compare("matrix times vector", {32, 100, 300, 2000}, converted::vector_products,
          original::vector_products);
  compare("LU solve", {6, 32, 300}, converted::solves, original::solves);
  compare("sums, no element referred to", {4000}, converted::unseen_sums, original::unseen_sums);
  compare("element loops: elimination", {400}, converted::elimination, original::elimination);
  compare("element loops: smoothing", {400}, converted::smoothing, original::smoothing);
  compare("assembly of compressed_matrix", {300}, converted::compressed_assembly,
          original::compressed_assembly);
  compare("assembly of mapped_matrix", {300}, converted::mapped_assembly,
          original::mapped_assembly);
  compare("sparse product", {30, 300}, converted::sparse_products, original::sparse_products);
}
