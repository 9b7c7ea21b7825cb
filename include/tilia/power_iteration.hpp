#pragma once

#include <tilia/iterative.hpp>
#include <tilia/random.hpp>

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <limits>
#include <string>

namespace tilia {

/// The largest modulus of an eigenvalue, a vector of length 1 for it, and whether the iteration
/// settled. The residual there is the last relative change of the modulus.
template <class T> struct dominant_pair {
  detail::real_t<T> modulus = 0;
  tilia::vector<T> vector;
  convergence end;
};

/// Multiplies a vector by a square matrix, dense or sparse, until the growth of its length changes
/// by less than the tolerance. That needs one modulus to be well above the others.
template <class A>
auto power_iteration(const A& a, double tolerance = 1e-8, std::size_t max_iterations = 50000) {
  using T = detail::floating_t<detail::value_t<A>>;
  using real = detail::real_t<T>;
  if (a.size1() != a.size2())
    throw shape_error("power_iteration: the matrix is " + std::to_string(a.size1()) + 'x' +
                      std::to_string(a.size2()) + ", and must be square");
  dominant_pair<T> found{0, random_vector<real>(a.size1(), 1, uniform{-1, 1}), {}};
  found.vector /= norm_2(found.vector);
  const double enough = std::max<double>(tolerance, std::numeric_limits<real>::epsilon());
  while (!found.end.converged && found.end.iterations < max_iterations) {
    const vector<T> image = prod(a, found.vector);
    const real length = norm_2(image);
    const double change = length == 0 ? 0 : std::abs(length - found.modulus) / length;
    found.end = {change <= enough, found.end.iterations + 1, change};
    found.modulus = length;
    if (std::isnan(change))
      break;
    if (length != 0)
      found.vector = image / length;
  }
  return found;
}

} // namespace tilia
