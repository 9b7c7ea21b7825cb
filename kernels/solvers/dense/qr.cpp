// A block of reflectors with vectors V is I − V·S⁻¹·Vᴴ, where S is the upper triangle of VᴴV with
// its diagonal halved. So the vectors are all that is stored, and applying them is products.
#include "solvers/dense/factorizations.hpp"
#include "solvers/dense/halving.hpp"
#include "solvers/dense/on_host.hpp"
#include "solvers/dense/substitute.hpp"
#include "solvers/dense/working_target.hpp"

namespace tilia::detail {
namespace {

/// c = Q·c or Qᴴ·c, for the block of reflectors below the diagonal of `stored`.
void apply_block(execution& run, const term& stored, const view& c, bool is_adjoint) {
  if (count_of(c.size) == 0)
    return;
  const extent tall = stored.size();
  const extent square{tall.columns, tall.columns};
  const std::array memory{allocate(c.type, tall, runs_along_rows(stored.root())),
                          allocate(c.type, square),
                          allocate(c.type, {tall.columns, c.size.columns})};
  const view& v = memory[0].whole;
  const view& s = memory[1].whole;
  const view& w = memory[2].whole;
  assign(run, v, reflector_vectors(stored));
  assign(run, s, element_div(prod(herm(v), v), filled(c.type, square, 1) + on_diagonal(square)));
  assign(run, w, prod(herm(v), c));
  substitute(run, {s}, {!is_adjoint, false}, w); // VᴴV is Hermitian, so its lower triangle is Sᴴ
  assign(run, c, c - prod(v, w));
}

/// Larger blocks make faster products, but S then costs more.
index largest_block(const execution& run, index columns) {
  const index most = run.on_cpu() ? 128 : 512;
  return std::clamp<index>(rounded_up(columns / 8, 64), 64, most);
}

} // namespace

term reflector_vectors(const term& stored) {
  return where(on_diagonal(stored.size()), filled(stored.type(), stored.size(), 1),
               triangular(stored, triangle_from(false, 0)));
}

qr_runner::qr_runner(execution& run, const view& tallest) : run_(&run) {
  if (!host_takes_panels(run, tallest))
    panels_.emplace(run, tallest.type);
}

void qr_runner::factor(const view& a, const milestones& watched) {
  const index steps = std::min(a.size.rows, a.size.columns);
  const index block = largest_block(*run_, a.size.columns);
  const auto leaf = [&](interval few) {
    watched.reach_step(few.first, steps);
    const view panel = part(a, {few.first, a.size.rows}, few);
    if (panels_)
      panels_->launch({"qr_panel", "solvers/dense/qr_panel.cl"}, panel, few.size() + 1,
                      [](kernel_call&) {});
    else
      qr_on_host(panel);
  };
  const auto update = [&](interval done, interval rest) {
    const interval rows{done.first, a.size.rows};
    apply_block(*run_, part(a, rows, done), part(a, rows, rest), true);
  };
  by_halves({0, steps}, {panels_ ? panels_->width() : 2 * host_panel_width, block}, leaf, update);
  for (index first = 0; first < steps; first += block)
    update({first, std::min(first + block, steps)}, {steps, a.size.columns});
}

void qr_runner::check_waits() {
  if (panels_)
    panels_->check_waits();
}

void qr_on_device(execution& run, const view& a, const milestones& watched) {
  qr_runner runner(run, a);
  runner.factor(a, watched);
  runner.check_waits();
}

void reflect_on_device(execution& run, const term& a, const view& b, bool is_adjoint,
                       const milestones& watched) {
  const index steps = std::min(a.size().rows, a.size().columns);
  const index block = largest_block(run, b.size.columns);
  const index blocks = parts_in(steps, block);
  for (index turn = 0; turn < blocks; ++turn) {
    watched.reach(static_cast<double>(turn) / static_cast<double>(blocks));
    const index first = (is_adjoint ? turn : blocks - 1 - turn) * block;
    const interval rows{first, b.size.rows};
    apply_block(run, part(a, rows, {first, std::min(first + block, steps)}),
                part(b, rows, {0, b.size.columns}), is_adjoint);
  }
}

void factor_qr(const target& a) {
  working_target work("qr", a, 2 * elimination_work(a.entries.size));
  if (work.on_host())
    qr_on_host(work.entries());
  else
    work.run_watched(
        [&](const milestones& watched) { qr_on_device(work.run(), work.entries(), watched); });
  work.deliver();
}

void apply_reflectors(node& a, const target& b, bool adjoint) {
  check_rows("qr", a.values.size, b.entries.size.rows);
  working_target work("apply_q", b,
                      static_cast<double>(count_of(a.values.size)) *
                          static_cast<double>(b.entries.size.columns),
                      &a);
  const operand stored = work.read(a);
  const view& x = work.entries();
  // For a few columns, forming each block's S would cost more than the reflections.
  if (work.on_host() ||
      (x.size.columns <= 8 && !runs_along_rows(stored.entries) && host_takes_panels(work.run(), x)))
    reflect_on_host(stored, x, adjoint);
  else
    reflect_on_device(work.run(), stored, x, adjoint);
  work.deliver();
}

} // namespace tilia::detail
