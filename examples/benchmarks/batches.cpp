// Times batches: the solvers, which peers/pytorch_batches.py times too; products beside a sum that
// moves as many bytes; and Kalman filters beside Eigen. Arguments choose the cases whose titles
// contain them.
#include "peers/eigen_kalman.hpp"
#include "timing.hpp"

#include <fmt/core.h>
#include <tilia/tilia.hpp>

#include <exception>
#include <limits>
#include <stdexcept>
#include <string>
#include <vector>

namespace benchmarks {
namespace {

using tilia::identity_matrix;
using tilia::matrix;
using tilia::vector;

template <class T> std::string title_of(const char* job, std::size_t count, std::size_t n) {
  return fmt::format("{} {}, {} of {}x{}", type_name<T>, job, count, n, n);
}

template <class T> matrix<T> random_stack(std::size_t rows, std::size_t n, std::uint64_t seed) {
  return tilia::random_matrix<T>(rows, n, seed, tilia::uniform{-1, 1});
}

template <class T, class E> void check_small(const std::string& title, const E& errors) {
  if (!(max(element_abs(errors)) < 1000 * std::numeric_limits<T>::epsilon()))
    throw std::runtime_error(title + " is wrong");
}

/// The members need their rows exchanged, and are far from singular.
template <class T> void time_solvers(std::size_t count, std::size_t n) {
  if (!wanted(title_of<T>("solve", count, n)) && !wanted(title_of<T>("inverse", count, n)) &&
      !wanted(title_of<T>("cholesky", count, n)) && !wanted(title_of<T>("determinant", count, n)))
    return;
  const auto time = [&](const char* job, auto statement) {
    if (const std::string title = title_of<T>(job, count, n); wanted(title))
      report(title, {finished("Tilia", statement)}, 0, "ms");
  };
  const auto noise = batch(random_stack<T>(count * n, n, 1), count);
  const matrix<T> a = noise + n * subslice(identity_matrix<T>(n), n - 1, -1, n, 0, 1, n);
  const matrix<T> definite = noise + trans(noise) + 2 * n * identity_matrix<T>(n);
  const vector<T> b = column(random_stack<T>(count * n, 1, 2), 0);
  vector<T> x = solve(batch(a, count), batch(b, count));
  check_small<T>("solve", vector<T>(prod(batch(a, count), batch(x, count))) - b);
  matrix<T> result(count * n, n);
  vector<T> determinants;
  time("solve", [&] { batch(x, count) = solve(batch(a, count), batch(b, count)); });
  time("inverse", [&] { batch(result, count) = inverse(batch(a, count)); });
  time("cholesky", [&] { batch(result, count) = cholesky(batch(definite, count)); });
  time("determinant", [&] { determinants = determinant(batch(a, count)); });
}

template <class T> void time_products(std::size_t count, std::size_t n) {
  const std::string title = title_of<T>("prod", count, n);
  if (!wanted(title))
    return;
  const matrix<T> a = random_stack<T>(count * n, n, 1);
  const matrix<T> b = random_stack<T>(count * n, n, 2);
  matrix<T> c;
  report(title,
         {finished("Tilia", [&] { c = prod(batch(a, count), batch(b, count)); }),
          finished("A + B", [&] { c = a + b; })},
         0, "ms");
}

/// Bodies that move at steady speeds in space, and whose places are measured.
template <class T> class tracked_bodies {
public:
  explicit tracked_bodies(std::size_t count)
      : count_(count), z_(column(random_stack<T>(count * m, 1, 1), 0)), x_(count * n),
        p_(count * n, n) {
    diag(f_, m) = vector<T>(m, T(0.1));
    batch(p_, count) = identity_matrix<T>(n);
  }

  void step() {
    auto x = batch(x_, count_);
    auto p = batch(p_, count_);
    x = prod(f_, x);
    p = prod(f_, prod(p, trans(f_))) + q_;
    const auto gain = trans(solve(prod(h_, prod(p, trans(h_))) + r_, prod(h_, p)));
    x += prod(gain, batch(z_, count_) - prod(h_, x));
    p -= prod(gain, prod(h_, p));
  }

  kalman_filters<T> copied() const {
    return {count_,         entries_of(f_), entries_of(h_), entries_of(q_),
            entries_of(r_), entries_of(z_), entries_of(x_), entries_of(p_)};
  }

private:
  static constexpr std::size_t n = kalman_filters<T>::states;
  static constexpr std::size_t m = kalman_filters<T>::measured;

  template <class E> static std::vector<T> entries_of(const E& e) {
    std::vector<T> entries(e.size1() * e.size2());
    if constexpr (E::rank == 1)
      copy(e, entries);
    else
      copy(e, tilia::strided_matrix<T>{entries.data(), e.size1(), e.size2(),
                                       static_cast<std::ptrdiff_t>(e.size2()), 1});
    return entries;
  }

  std::size_t count_;
  matrix<T> f_ = identity_matrix<T>(n);
  matrix<T> h_ = subrange(identity_matrix<T>(n), 0, m, 0, n);
  matrix<T> q_ = identity_matrix<T>(n) / 100;
  matrix<T> r_ = identity_matrix<T>(m) / 4;
  vector<T> z_;
  vector<T> x_;
  matrix<T> p_;
};

template <class T> void time_kalman(std::size_t count) {
  const std::string title = fmt::format("{} Kalman step, {} filters", type_name<T>, count);
  if (!wanted(title))
    return;
  tracked_bodies<T> bodies(count);
  kalman_filters<T> theirs = bodies.copied();
  for (int turn = 0; turn < 3; ++turn) {
    bodies.step();
    step_with_eigen(theirs);
  }
  const kalman_filters<T> ours = bodies.copied();
  check_small<T>(title, tilia::wrap(ours.x) - tilia::wrap(theirs.x));
  check_small<T>(title, tilia::wrap(ours.p) - tilia::wrap(theirs.p));
  report(title,
         {finished("Tilia", [&] { bodies.step(); }), {"Eigen", [&] { step_with_eigen(theirs); }}},
         0, "µs");
}

template <class T> void time_all() {
  const std::size_t fewer = on_gpu() ? 1 : 50;
  time_solvers<T>(1'000'000 / fewer, 6);
  time_solvers<T>(100'000 / fewer, 32);
  time_solvers<T>(5000 / fewer, 128);
  time_products<T>(1'000'000 / fewer, 6);
  time_products<T>(200'000 / fewer, 16);
  time_products<T>(100'000 / fewer, 32);
  time_kalman<T>(2000);
  time_kalman<T>(100'000);
}

} // namespace
} // namespace benchmarks

void benchmarks::time_cases() {
  time_all<float>();
  time_all<double>();
}
