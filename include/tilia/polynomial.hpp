#pragma once

#include <tilia/copy.hpp>
#include <tilia/functions.hpp>
#include <tilia/vector.hpp>

#include <vector>

namespace tilia {

/// Entry i is the sum of coefficients(j)·x(i)ʲ: the Vandermonde matrix of x times the coefficients.
template <class X, class C>
auto polyval(const vector_expression<X>& x, const vector_expression<C>& coefficients) {
  using T = detail::promoted_t<detail::value_t<X>, detail::value_t<C>>;
  std::vector<T> terms;
  tilia::copy(coefficients, terms);
  const vector<T> points = x;
  vector<T> sums(points.size());
  for (auto term = terms.rbegin(); term != terms.rend(); ++term)
    sums = element_prod(sums, points) + *term;
  return sums;
}

} // namespace tilia
