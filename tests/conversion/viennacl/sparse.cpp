// A ViennaCL program with sparse matrices, their files, solvers and preconditioners. The original
// runs on its host back end.
#include <Eigen/Sparse>

#define VIENNACL_WITH_EIGEN
#include <viennacl/compressed_matrix.hpp>
#include <viennacl/coordinate_matrix.hpp>
#include <viennacl/ell_matrix.hpp>
#include <viennacl/hyb_matrix.hpp>
#include <viennacl/io/matrix_market.hpp>
#include <viennacl/linalg/amg.hpp>
#include <viennacl/linalg/bicgstab.hpp>
#include <viennacl/linalg/cg.hpp>
#include <viennacl/linalg/gmres.hpp>
#include <viennacl/linalg/ichol.hpp>
#include <viennacl/linalg/jacobi_precond.hpp>
#include <viennacl/linalg/row_scaling.hpp>
#include <viennacl/matrix.hpp>
#include <viennacl/misc/bandwidth_reduction.hpp>
#include <viennacl/sliced_ell_matrix.hpp>
#include <viennacl/tools/matrix_generation.hpp>

#include <filesystem>
#include <iostream>
#include <map>
#include <random>
#include <vector>

namespace {

namespace linalg = viennacl::linalg;
using maps = std::vector<std::map<unsigned, double>>;
using sparse = viennacl::compressed_matrix<double>;
using column = viennacl::vector<double>;

constexpr unsigned order = 12;

/// Tridiagonal, with two far corners. It is symmetric unless it drifts.
maps ring(double drift = 0) {
  maps a(order);
  for (unsigned i = 0; i < order; ++i) {
    a[i][i] = 3 + 0.25 * i;
    a[i][(i + 1) % order] = drift - 1;
    a[(i + 1) % order][i] = -drift - 1;
  }
  return a;
}

template <class Vector = column> Vector ramp() {
  Vector x(order);
  for (unsigned i = 0; i < order; ++i)
    x[i] = 1 + 0.5 * i;
  return x;
}

template <class Matrix = sparse> void load(Matrix& a, double drift = 0) {
  viennacl::copy(ring(drift), a);
}

void print(const maps& a) {
  for (const auto& row : a)
    for (const auto& [j, value] : row)
      std::cout << j << ' ' << value << ' ';
  std::cout << a.size() << '\n';
}

void print(const sparse& a) {
  maps host(a.size1());
  viennacl::copy(a, host);
  std::cout << a.size2() << ' ';
  print(host);
}

template <class Matrix> void products() {
  Matrix a;
  load(a, 0.5);
  column x = ramp();
  column y = linalg::prod(a, x);
  y -= 2. * linalg::prod(a, y) + x;
  x = linalg::prod(a, x);
  std::cout << a.size1() << ' ' << x << y << '\n';
}

void entries() {
  sparse a(3, 4);
  viennacl::copy(maps{{}, {}, {{3, 5}}}, a); // the original cannot insert into an empty one
  a(0, 1) = 2;
  a(0, 1) += 1;
  const column ones = viennacl::scalar_vector<double>(4, 1);
  std::cout << a.nnz() << ' ' << column(linalg::prod(a, ones)) << '\n';
  a(2, 3) *= 2;
  a(1, 0) = 7;
  print(a);

  const std::vector<unsigned> starts{0, 2, 3};
  const std::vector<unsigned> columns{0, 2, 1};
  std::vector<double> values{1, 2, 3};
  sparse b;
  b.set(starts.data(), columns.data(), values.data(), 2, 3, 3);
  sparse c = linalg::prod(b, a);
  print(c);
  values = {4, 5, 6};
  viennacl::backend::memory_write(b.handle(), 0, 3 * sizeof(double), values.data());
  b(1, 1) += 1;
  linalg::host_based::detail::extract_raw_pointer<unsigned>(b.handle2())[1] = 1;
  print(b);

  Eigen::SparseMatrix<double, Eigen::RowMajor> eigen(3, 4);
  viennacl::copy(a, eigen);
  eigen.coeffRef(2, 0) = 9;
  viennacl::copy(eigen, a);
  print(a);
  sparse grid;
  viennacl::tools::generate_fdm_laplace(grid, 3, 2);
  print(grid);
}

void triangles() {
  sparse a;
  load(a, 0.5);
  column x = ramp();
  linalg::inplace_solve(a, x, linalg::lower_tag());
  linalg::inplace_solve(trans(a), x, linalg::unit_upper_tag());
  std::cout << x << '\n';
}

void files() {
  const std::string path = std::filesystem::temp_directory_path() /
                           ("sparse" + std::to_string(std::random_device()()) + ".txt");
  for (const long base : {0, 1}) {
    viennacl::io::write_matrix_market_file(ring(0.5), path, base);
    maps a;
    std::cout << (viennacl::io::read_matrix_market_file(a, path, base) > 1) << ' ';
    print(a);
  }
  std::filesystem::remove(path);
}

template <class Tag> void solver(const Tag& tag, double drift) {
  sparse a;
  load(a, drift);
  std::cout << linalg::solve(a, ramp(), tag) << (tag.iters() > 3) << ' ' << (tag.error() < 1e-8)
            << ' ' << tag.max_iterations() << '\n';
  const linalg::jacobi_precond<sparse> diagonal(a, linalg::jacobi_tag());
  std::cout << linalg::solve(a, ramp(), tag, diagonal) << '\n';
}

/// These are the same linear maps in both libraries.
template <class Preconditioner, class Tag> void applied(const Tag& tag) {
  sparse a;
  load(a);
  column x = ramp();
  Preconditioner(a, tag).apply(x);
  std::cout << x << '\n';
}

struct stencil {
  static std::size_t size1() { return order; }
  static void apply(const viennacl::vector_base<double>& x, viennacl::vector_base<double>& y) {
    const auto* const in = linalg::host_based::detail::extract_raw_pointer<double>(x);
    auto* const out = linalg::host_based::detail::extract_raw_pointer<double>(y);
    for (unsigned i = 0; i < order; ++i)
      out[i] = in[(i + 1) % order] + in[(i + order - 1) % order] - 3 * in[i];
  }
};

struct halving {
  static void apply(column& x) { x /= 2.; }
};

bool print_three(const column& x, double residual, void* calls) {
  std::cout << x << ' ' << residual << '\n';
  return ++*static_cast<int*>(calls) == 3;
}

void other_operands() {
  sparse a;
  load(a);
  linalg::amg_precond<sparse> levels(a, linalg::amg_tag());
  levels.setup();
  const linalg::cg_tag tag(1e-10);
  std::cout << linalg::solve(a, ramp(), tag, levels) << linalg::solve(a, ramp(), tag, halving())
            << linalg::solve(stencil(), ramp(), tag) << '\n';
  for (const double entry : linalg::solve(ring(), ramp<std::vector<double>>(), tag))
    std::cout << entry << ' ';
  for (const double entry : linalg::prod(ring(0.5), ramp<std::vector<double>>()))
    std::cout << entry << ' ';

  const linalg::cg_tag few(1e-10, 2);
  std::cout << linalg::solve(a, ramp(), few) << few.iters() << ' ' << few.error() << '\n';

  int calls = 0;
  linalg::cg_solver<column> monitored(tag);
  monitored.set_initial_guess(viennacl::scalar_vector<double>(order, 1));
  monitored.set_monitor(print_three, &calls);
  std::cout << monitored(a, ramp()) << monitored.tag().iters() << '\n';
}

void bandwidth() {
  const maps a = ring();
  const std::vector<unsigned> number = viennacl::reorder(a, viennacl::cuthill_mckee_tag());
  unsigned widest = 0;
  for (unsigned i = 0; i < order; ++i)
    for (const auto& entry : a[i])
      widest = std::max(widest, std::max(number[i], number[entry.first]) - number[i]);
  std::cout << widest << '\n';
}

} // namespace

int main() try {
  std::cout.precision(9);
  products<sparse>();
  products<viennacl::coordinate_matrix<double>>();
  products<viennacl::ell_matrix<double>>();
  products<viennacl::sliced_ell_matrix<double>>();
  products<viennacl::hyb_matrix<double>>();
  entries();
  triangles();
  files();
  solver(linalg::cg_tag(1e-10), 0);
  solver(linalg::bicgstab_tag(1e-10), 0.5);
  solver(linalg::gmres_tag(1e-10, 100, 8), 0.5);
  applied<linalg::jacobi_precond<sparse>>(linalg::jacobi_tag());
  applied<linalg::row_scaling<sparse>>(linalg::row_scaling_tag(1));
  applied<linalg::row_scaling<sparse>>(linalg::row_scaling_tag());
  applied<linalg::ilu0_precond<sparse>>(linalg::ilu0_tag());
  applied<linalg::ilut_precond<sparse>>(linalg::ilut_tag(order, 1e-14));
  applied<linalg::ichol0_precond<sparse>>(linalg::ichol0_tag());
  other_operands();
  bandwidth();
} catch (const std::exception& failure) {
  std::cerr << failure.what() << '\n';
  return 1;
}
