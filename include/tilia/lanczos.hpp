#pragma once

#include <tilia/eigenvalues.hpp>
#include <tilia/prod.hpp>
#include <tilia/random.hpp>

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <string>

namespace tilia {

/// Estimates of the largest eigenpairs of a real symmetric matrix, dense or sparse, from so many
/// products with it. They ascend, and no value is above the true one. `eigh` meets a tolerance.
template <class A> auto lanczos(const A& a, std::size_t count, std::size_t steps = 100) {
  using T = detail::floating_t<detail::value_t<A>>;
  static_assert(!detail::is_complex<T>, "tilia: lanczos is for real matrices; eigh takes any");
  const std::size_t n = a.size1();
  if (a.size2() != n || count > n)
    throw shape_error("lanczos: " + std::to_string(count) +
                      " values are wanted, and the matrix is " + std::to_string(n) + 'x' +
                      std::to_string(a.size2()));
  steps = std::clamp(steps, count, n);
  matrix<T, column_major> basis(n, steps);
  matrix<T> projection(steps, steps);
  vector<T> next(n);
  std::uint64_t seed = 0;
  for (std::size_t j = 0; j < steps; ++j) {
    const auto orthogonalize = [&, known = subrange(basis, 0, n, 0, j)]() -> T {
      next -= prod(known, prod(next, known));
      return norm_2(next);
    };
    // What a second pass shortens much lies in the basis, so the search goes on from elsewhere.
    const auto is_new = [&] {
      const T first = orthogonalize();
      return orthogonalize() > first / 2;
    };
    while (!is_new())
      next = random_vector<T>(n, ++seed, uniform{-1, 1});
    column(basis, j) = next / norm_2(next);
    next = prod(a, column(basis, j));
    subrange(row(projection, j), 0, j + 1) = prod(next, subrange(basis, 0, n, 0, j + 1));
  }
  const auto [values, vectors] = eigh(projection);
  return eigenpairs<vector<T>, matrix<T>>{
      subrange(values, steps - count, steps),
      prod(basis, subrange(vectors, 0, steps, steps - count, steps))};
}

} // namespace tilia
