// Times the factorizations beside each peer, and a triangular solve beside Tilia's own product.
// Arguments choose the cases whose titles contain them.
#include "peers/solver_peer.hpp"
#include "timing.hpp"

#include <fmt/core.h>
#include <tilia/tilia.hpp>

#include <array>
#include <exception>
#include <limits>
#include <random>

namespace benchmarks {
namespace {

using tilia::matrix;
using tilia::vector;

template <class T> auto random_square(std::size_t n, std::uint64_t seed) {
  return tilia::random_matrix<T>(n, n, seed, tilia::uniform{-1, 1});
}

template <class T>
void check_solution(const std::string& title, const matrix<T>& a, const vector<T>& x,
                    const vector<T>& b) {
  const T scale = norm_inf(a) * norm_inf(x) * std::numeric_limits<T>::epsilon();
  if (!(norm_inf(prod(a, x) - b) < 100 * scale))
    throw std::runtime_error(title + " is wrong");
}

/// The job is given the entries of `a`.
template <class T>
void report_beside(const std::string& title, const std::function<void()>& ours, const matrix<T>& a,
                   solver_job<T> job, const std::string& rivals) {
  std::vector<contender> contenders{finished("Tilia", ours)};
  std::vector<T> entries(job.n * job.n);
  copy(trans(a),
       tilia::strided_matrix{entries.data(), job.n, job.n, static_cast<std::ptrdiff_t>(job.n), 1});
  job.a = entries.data();
  for (const solver_peer& rival : peers<solver_peer>())
    if (rivals.contains(rival.name))
      contenders.push_back({rival.name, std::get<solver_preparer<T>>(rival.prepare)(job)});
  report(title, contenders, 0, "ms");
}

template <class T>
void time_factorization(factorization kind, std::size_t n, const std::string& rivals) {
  constexpr std::array names{"LU", "Cholesky", "QR"};
  const std::string title =
      fmt::format("{} {} {}", type_name<T>, names.at(static_cast<std::size_t>(kind)), n);
  if (!wanted(title))
    return;
  matrix<T> a = random_square<T>(n, 1);
  if (kind == factorization::cholesky)
    a = prod(trans(a), a) / n + tilia::identity_matrix<T>(n);
  const auto with_factors = [&](auto use) {
    if (kind == factorization::lu)
      use(lu(a));
    else if (kind == factorization::cholesky)
      use(cholesky(a));
    else
      use(qr(a));
  };
  const vector<T> b = tilia::random_vector<T>(n, 2);
  with_factors([&](const auto& factors) { check_solution(title, a, factors.solve(b), b); });

  report_beside(
      title, [&] { with_factors([](const auto& /*factors*/) {}); }, a, {kind, n, nullptr}, rivals);
}

template <class T> void time_solving(solver_task task, std::size_t n, const std::string& rivals) {
  const bool has_factors = task == solver_task::solve_with_factors;
  const std::string title = fmt::format(
      "{} {} {}", type_name<T>, has_factors ? "LU's factors and one right side" : "system", n);
  if (!wanted(title))
    return;
  const matrix<T> a = random_square<T>(n, 1);
  const vector<T> b = tilia::random_vector<T>(n, 2);
  const auto factors = lu(a);
  vector<T> x;
  report_beside(
      title, [&] { x = has_factors ? factors.solve(b) : solve(a, b); }, a,
      {factorization::lu, n, nullptr, task}, rivals);
  check_solution(title, a, x, b);
}

template <class T> void time_least_squares(std::size_t m, std::size_t n) {
  const std::string title = fmt::format("{} tall least_squares {}x{}", type_name<T>, m, n);
  if (!wanted(title))
    return;
  const matrix<T> a = tilia::random_matrix<T>(m, n, 1, tilia::normal());
  const vector<T> b = tilia::random_vector<T>(m, 2, tilia::normal());
  matrix<T> gram;
  report(title,
         {finished("Tilia", [&] { least_squares(a, b); }),
          finished("the Gram product", [&] { gram = prod(trans(a), a); })},
         0, "ms");
}

/// The solve does half the operations of the product, so the product has half the depth.
template <class T> void time_triangular(std::size_t n) {
  const std::string title = fmt::format("{} triangular {}, n right-hand sides", type_name<T>, n);
  if (!wanted(title))
    return;
  const matrix<T> a = random_square<T>(n, 1) / n + tilia::identity_matrix<T>(n);
  const matrix<T> b = random_square<T>(n, 2);
  const matrix<T> left = tilia::random_matrix<T>(n, n / 2, 3, tilia::uniform{-1, 1});
  matrix<T> x = b;
  matrix<T> c;
  inplace_solve(a, x, tilia::lower_tag());
  check_solution<T>(title, triangular(a, tilia::lower_tag()), column(x, n - 1), column(b, n - 1));
  report(title,
         {finished("Tilia", [&] { inplace_solve(a, x, tilia::lower_tag()); }),
          finished("product of equal work", [&] { c = prod(left, subrange(b, 0, n / 2, 0, n)); })},
         0, "ms");
}

/// What it costs to refuse an answer with no digits: each function beside its raw twin.
template <class T> void time_checks(std::size_t n) {
  const auto title = [&](const char* function) {
    return fmt::format("{} {} {}", type_name<T>, function, n);
  };
  const auto time = [&](const char* function, auto checked, auto raw) {
    if (wanted(title(function)))
      report(title(function), {finished("Tilia", checked), finished("raw", raw)}, 0, "ms");
  };
  if (!wanted(title("solve")) && !wanted(title("inverse")) && !wanted(title("least_squares")))
    return;
  const matrix<T> tall = tilia::random_matrix<T>(2 * n, n, 1, tilia::uniform{-1, 1});
  const vector<T> c = tilia::random_vector<T>(2 * n, 2);
  const matrix<T> a = subrange(tall, 0, n, 0, n);
  const vector<T> b = subrange(c, 0, n);
  time("solve", [&] { solve(a, b); }, [&] { lu(a).solve(b); });
  time("inverse", [&] { inverse(a); }, [&] { lu(a).inverse(); });
  time("least_squares", [&] { least_squares(tall, c); }, [&] { qr(tall).solve(c); });
}

template <class T> void time_all() {
  const bool gpu = on_gpu();
  const bool nvidia = tilia::current_device().platform().contains("NVIDIA");
  const std::string vendor = nvidia ? "cuSOLVER" : "OpenBLAS";
  const std::size_t large = gpu ? 16384 : 3000;
  std::random_device random;
  const std::size_t untuned = std::uniform_int_distribution(large / 16, large / 2)(random);
  for (const std::size_t n :
       gpu ? std::vector<std::size_t>{large, large / 2, 4000, 2000, 1000, untuned}
           : std::vector<std::size_t>{large, large / 2, 300, untuned}) {
    for (const factorization kind : {factorization::lu, factorization::cholesky, factorization::qr})
      time_factorization<T>(kind, n, vendor);
    for (const solver_task task : {solver_task::solve_with_factors, solver_task::factor_and_solve})
      time_solving<T>(task, n, vendor);
  }
  time_least_squares<T>(gpu ? 1'000'000 : 50'000, 256);
  if (gpu && std::is_same_v<T, float>)
    time_factorization<T>(factorization::lu, 4096, vendor + " ViennaCL");
  time_triangular<T>(large);
  for (const std::size_t n :
       gpu ? std::vector<std::size_t>{1000, 4096, large} : std::vector<std::size_t>{1000, large})
    time_checks<T>(n);
}

} // namespace
} // namespace benchmarks

void benchmarks::time_cases() {
  time_all<float>();
  time_all<double>();
}
