// Times the same uBLAS programs on Tilia and on Boost.uBLAS.
#include "timing.hpp"

#include <boost/numeric/ublas/matrix.hpp>
#include <tilia/ublas.hpp>

#include <stdexcept>

namespace converted {
namespace ublas = tilia::ublas;
#include "converted_programs.hpp"
} // namespace converted

namespace original {
namespace ublas = boost::numeric::ublas;
#include "converted_programs.hpp" // NOLINT(readability-duplicate-include)
} // namespace original

namespace {

void compare(const std::string& title, double (*on_tilia)(), double (*on_ublas)()) {
  if (!benchmarks::wanted(title))
    return;
  double ours = 0;
  double theirs = 0;
  benchmarks::report(
      title, {{"Tilia", [&] { ours = on_tilia(); }}, {"uBLAS", [&] { theirs = on_ublas(); }}}, 0,
      "ms");
  if (!(std::abs(ours - theirs) <= 1e-9 * std::abs(theirs)))
    throw std::runtime_error(title + ": the results differ");
}

} // namespace

void benchmarks::time_cases() {
  compare("two products, 1000", converted::products, original::products);
  compare("elimination by element loops, 400", converted::element_loops, original::element_loops);
  compare("2000 statements on 6×6", converted::small_matrices, original::small_matrices);
}
