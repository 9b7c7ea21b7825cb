// The dynamically weighted Halley iteration of Nakatsukasa, Bai and Gygi. Each step is X ← X·(a +
// b·XᴴX)·(1 + c·XᴴX)⁻¹, with weights that raise a lower bound on the singular values as far as they
// can.
#include "solvers/spectral/polar.hpp"

#include "solvers/dense/factorizations.hpp"
#include "solvers/dense/substitute.hpp"

#include <cmath>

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

/// Otherwise it follows from an orthonormal basis of √c·X above the identity.
void step_by_qr(execution& run, const view& x, halley_weights w, const milestones& watched) {
  const index order = x.size.rows;
  const interval top{0, order};
  const interval bottom{order, 2 * order};
  handle stack = allocate(x.type, {2 * order, order}, false);
  assign(run, {{rows_of(stack.whole, top), std::sqrt(w.c) * x},
               {rows_of(stack.whole, bottom), identity_term(x.type, x.size)}});
  std::optional<thin_qr> factors =
      w.c * epsilon_of(x.type) < 0.01 ? cholesky_qr(run, stack.whole) : std::nullopt;
  const handle q = factors ? factors->q : householder_qr(run, stack.whole, watched).q;
  stack = {};
  assign(run, x,
         w.b / w.c * x + (w.a - w.b / w.c) / std::sqrt(w.c) *
                             prod(rows_of(q.whole, top), herm(rows_of(q.whole, bottom))));
}

} // namespace

std::optional<thin_qr> cholesky_qr(execution& run, const term& a) {
  const handle q = computed(run, a);
  handle lower;
  for (int pass = 0; pass < 2; ++pass) {
    const handle root = computed(run, prod(herm(q.whole), q.whole));
    if (pass == 1 &&
        !(number_of(run, frobenius_norm(root.whole - identity_term(a.type(), root.whole.size))) <
          0.5))
      return {};
    cholesky_on_device(run, root.whole);
    divide_by_adjoint(run, q.whole, root.whole);
    const term own = triangular(root.whole, triangle_from(false, 0));
    lower = computed(run, pass == 0 ? own : prod(lower.whole, own));
  }
  return thin_qr{q, computed(run, herm(lower.whole))};
}

thin_qr householder_qr(execution& run, const term& a, const milestones& watched) {
  const handle factors = computed(run, a);
  const extent size = a.size();
  qr_on_device(run, factors.whole, watched.between(0, 0.5));
  const handle q = computed(run, identity_term(a.type(), size));
  reflect_on_device(run, factors.whole, q.whole, false, watched.between(0.5, 1));
  return {q, computed(run, triangular(rows_of(factors.whole, {0, size.columns}),
                                      triangle_from(true, 0)))};
}

handle polar_factor(execution& run, const view& a, double norm, const milestones& watched) {
  constexpr double most_for_cholesky = 100;
  const double epsilon = epsilon_of(a.type);
  const std::vector<halley_weights> schedule =
      halley_schedule(epsilon / 4 / std::sqrt(static_cast<double>(a.size.rows)), epsilon);
  handle x = computed(run, 1 / norm * a);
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
