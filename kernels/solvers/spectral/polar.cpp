// The dynamically weighted Halley iteration of Nakatsukasa, Bai and Gygi. Each step is X ← X·(a +
// b·XᴴX)·(1 + c·XᴴX)⁻¹, with weights that raise a lower bound on the singular values as far as they
// can.
#include "solvers/spectral/polar.hpp"

#include "solvers/dense/factorizations.hpp"
#include "solvers/dense/substitute.hpp"

#include <algorithm>
#include <cmath>
#include <functional>

namespace tilia::detail {
namespace {

struct halley_weights {
  double a, b, c;
};

std::vector<halley_weights> halley_schedule(double least, double epsilon) {
  std::vector<halley_weights> all;
  while (1 - least > 2 * epsilon) {
    const double square = least * least;
    const double d = std::cbrt(4 * (1 - square) / (square * square));
    const double a =
        std::sqrt(1 + d) + std::sqrt(2 - d + 2 * (2 - square) / (square * std::sqrt(1 + d)));
    const double b = (a - 1) * (a - 1) / 4;
    all.push_back({a, b, a + b - 1});
    least *= (a + b * square) / (1 + all.back().c * square);
  }
  return all;
}

/// x = x·L⁻ᴴ
void divide_by_adjoint(execution& run, const view& x, const view& lower) {
  substitute(run, {lower, true}, {false, false}, transposed(x));
}

/// For a small c the inverse can be taken as it is written.
void step_by_cholesky(execution& run, const view& x, halley_weights w) {
  const handle root = computed(run, prod(herm(x), x));
  assign(run, root.whole, w.c * root.whole + identity_term(x.type, x.size));
  cholesky_on_device(run, root.whole);
  const handle y = computed(run, x);
  divide_by_adjoint(run, y.whole, root.whole);
  substitute(run, {transposed(root.whole)}, {true, false}, transposed(y.whole));
  assign(run, x, w.b / w.c * x + (w.a - w.b / w.c) * y.whole);
}

/// Makes the columns orthonormal by Cholesky's factors of their Gram matrix, twice, and passes each
/// factor on. If they are too ill-conditioned for that, it leaves them spoiled and gives false.
bool orthonormalize(execution& run, const view& q, const std::function<void(const term&)>& take) {
  for (int pass = 0; pass < 2; ++pass) {
    const handle root = computed(run, prod(herm(q), q));
    if (pass == 1 &&
        !(number_of(run, frobenius_norm(root.whole - identity_term(q.type, root.whole.size))) <
          0.5))
      return false;
    cholesky_on_device(run, root.whole);
    divide_by_adjoint(run, q, root.whole);
    take(triangular(root.whole, triangle_from(false, 0)));
  }
  return true;
}

/// Leaves Householder's factors in place of a matrix, and gives its Q.
handle householder_basis(execution& run, const view& a, const milestones& watched) {
  qr_on_device(run, a, watched.between(0, 0.5));
  handle q = computed(run, identity_term(a.type, a.size));
  reflect_on_device(run, a, q.whole, false, watched.between(0.5, 1));
  return q;
}

/// Otherwise it follows from an orthonormal basis of √c·X above the identity.
void step_by_qr(execution& run, const view& x, halley_weights w, const milestones& watched) {
  const index order = x.size.rows;
  const interval top{0, order};
  const interval bottom{order, 2 * order};
  handle q = allocate(x.type, {2 * order, order}, false);
  const auto stack = [&] {
    assign(run, {{rows_of(q.whole, top), std::sqrt(w.c) * x},
                 {rows_of(q.whole, bottom), identity_term(x.type, x.size)}});
    return q.whole;
  };
  if (w.c * epsilon_of(x.type) >= 0.01 || !orthonormalize(run, stack(), [](const term&) {}))
    q = householder_basis(run, stack(), watched);
  assign(run, x,
         w.b / w.c * x + (w.a - w.b / w.c) / std::sqrt(w.c) *
                             prod(rows_of(q.whole, top), herm(rows_of(q.whole, bottom))));
}

/// Scales X, whose Frobenius norm is at most 1, nearer to a 2-norm of 1. Gives a bound on the
/// singular values that matter: a high one, if XᴴX less its square is seen to be positive definite.
double normalize(execution& run, const view& x) {
  const double epsilon = epsilon_of(x.type);
  const double negligible = epsilon / 4 / std::sqrt(static_cast<double>(x.size.rows));
  const handle gram = computed(run, prod(herm(x), x));
  const double square = number_of(run, frobenius_norm(gram.whole));
  if (square == 0)
    return negligible;
  const double shift = 64 * epsilon; // well above the errors of the product and the factor
  assign(run, {{x, 1 / std::sqrt(square) * x},
               {gram.whole, 1 / square * gram.whole - shift * identity_term(x.type, x.size)}});
  cholesky_on_device(run, gram.whole);
  const bool is_definite = std::ranges::all_of(real_entries(run, diagonal_of(gram.whole)),
                                               [](double pivot) { return pivot > 0; });
  return is_definite ? std::sqrt(shift) / 4 : negligible / std::sqrt(square);
}

} // namespace

std::optional<thin_qr> cholesky_qr(execution& run, const term& a) {
  const handle q = computed(run, a);
  handle lower;
  const auto take = [&](const term& factor) {
    lower = computed(run, lower.memory ? prod(lower.whole, factor) : factor);
  };
  if (!orthonormalize(run, q.whole, take))
    return {};
  return thin_qr{q, computed(run, herm(lower.whole))};
}

thin_qr householder_qr(execution& run, const term& a, const milestones& watched) {
  const handle factors = computed(run, a);
  const handle q = householder_basis(run, factors.whole, watched);
  return {q, computed(run, triangular(rows_of(factors.whole, {0, a.size().columns}),
                                      triangle_from(true, 0)))};
}

handle polar_factor(execution& run, const view& a, double norm, const milestones& watched) {
  constexpr double most_for_cholesky = 100;
  handle x = computed(run, 1 / norm * a);
  const std::vector<halley_weights> schedule =
      halley_schedule(normalize(run, x.whole), epsilon_of(a.type));
  for (double done = 0; const halley_weights& weights : schedule) {
    const double next = done + (1 - done) / 2; // the steps get cheaper
    if (weights.c > most_for_cholesky)
      step_by_qr(run, x.whole, weights, watched.between(done, next));
    else
      step_by_cholesky(run, x.whole, weights);
    watched.reach(done = next);
  }
  return x;
}

} // namespace tilia::detail
