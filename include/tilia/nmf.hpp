// Non-negative matrix factorization, by the multiplicative updates of Lee and Seung.
#pragma once

#include <tilia/convergence.hpp>
#include <tilia/masks.hpp>
#include <tilia/matrix.hpp>
#include <tilia/prod.hpp>
#include <tilia/reductions.hpp>

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <type_traits>

namespace tilia {

/// When `nmf` ends. The residual is ‖V − W·H‖ over what that was after the first iteration.
struct nmf_options {
  double tolerance = 1e-4;
  /// It ends if an iteration changes the residual by less than this part, at two checks in a row.
  double stagnation = 1e-5;
  std::size_t max_iterations = 10000;
  /// The iterations from one check to the next. The callback is called at each.
  std::size_t check_every = 100;
  progress_callback callback = {};
};

/// Improves W and H in place, so that V ≈ W·H. No entry may be negative, and a zero stays zero.
template <class E, class W, class H, detail::if_expression<W> = 0, detail::if_expression<H> = 0>
convergence nmf(const matrix_expression<E>& v, W&& w, H&& h, const nmf_options& options = {}) {
  static_assert(std::is_floating_point_v<detail::value_t<W>> &&
                    std::is_floating_point_v<detail::value_t<H>>,
                "tilia: the factors of nmf are float or double");
  const auto distance = [&]() -> double { return norm_frobenius(v() - prod(w, h)); };
  if (!std::isfinite(distance()) || any(v() < 0) || any(w < 0) || any(h < 0))
    throw error("nmf: every entry of V, W and H must be finite and at least 0");
  const auto scale = [](auto& factor, const auto& above, const auto& below) {
    factor = where(below > 0, element_prod(factor, element_div(above, below)), factor);
  };

  const std::size_t period = std::max<std::size_t>(options.check_every, 1);
  convergence end{false, 0, 1};
  double first = 0;
  for (int stalls = 0; !end.converged && stalls < 2 && end.iterations < options.max_iterations;) {
    scale(h, prod(trans(w), v), prod(prod(trans(w), w), h));
    scale(w, prod(v, trans(h)), prod(w, prod(h, trans(h))));
    ++end.iterations;
    if ((end.iterations - 1) % period != 0 && end.iterations != options.max_iterations)
      continue;
    const double now = distance();
    first = end.iterations == 1 ? now : first;
    const double residual = now == 0 ? 0 : now / first;
    const bool is_still =
        end.iterations > 1 && std::abs(residual - end.residual) <
                                  options.stagnation * residual * static_cast<double>(period);
    stalls = is_still ? stalls + 1 : 0;
    end = {residual <= options.tolerance, end.iterations, residual};
    if (options.callback && !options.callback(end.iterations, residual))
      break;
  }
  return end;
}

} // namespace tilia
