// A block of reflectors with vectors V is I − V·S⁻¹·Vᴴ, where S is the upper triangle of VᴴV with
// its diagonal halved. So the vectors are all that is stored, and applying them is products.
#include "exec/plan/assign.hpp"
#include "solvers/dense/halving.hpp"
#include "solvers/dense/on_host.hpp"
#include "solvers/dense/panel.hpp"
#include "solvers/dense/substitute.hpp"
#include "solvers/dense/working_target.hpp"

namespace tilia::detail {
namespace {

/// v = the reflectors in `stored`, with their ones and zeros.
void write_vectors(execution& run, const view& v, const operand& stored) {
  const arithmetic integers{element_type::int64};
  const arithmetic types{v.type};
  operand_nodes entries(stored);
  node tails = combined(op::triangle, types, {entries.root()});
  tails.values.structure = triangle_from(false, 1);
  node same_depth = position_node(v.size, 0, {1, -1});
  node ones = combined(op::is_zero, integers, {same_depth});
  node vectors = combined(op::add, types, {tails, ones});
  assign_on_device(run, v, vectors);
}

/// result = vᴴ·c, with its diagonal halved if `halve`.
void project(execution& run, const view& result, const view& v, const view& c, bool halve) {
  const arithmetic types{v.type};
  operand_nodes left(adjoint({v}));
  node right = load_of(c);
  node product = combined(op::product, types, {left.root(), right});
  node depth = position_node(result.size, 0, {1, -1});
  node diagonal = combined(op::is_zero, {element_type::int64}, {depth});
  node one = constant_node(element_type::int32, result.size, constant_of(1));
  node divisor = combined(op::add, types, {one, diagonal});
  node halved = combined(op::divide, types, {product, divisor});
  assign_on_device(run, result, halve ? halved : product);
}

/// c = Q·c or Qᴴ·c, for one block of reflectors.
void apply_block(execution& run, const operand& stored, const view& c, bool is_adjoint) {
  if (count_of(c.size) == 0)
    return;
  const index count = stored.entries.size.columns;
  const handle v = allocate_like(stored.entries, stored.entries.size);
  const handle s = allocate(c.type, {count, count});
  const handle w = allocate(c.type, {count, c.size.columns});
  write_vectors(run, v.whole, stored);
  project(run, s.whole, v.whole, v.whole, true);
  project(run, w.whole, v.whole, c, false);
  substitute(run, {s.whole}, {!is_adjoint, false},
             w.whole); // VᴴV is Hermitian, so its lower triangle is Sᴴ
  subtract_product(run, c, {v.whole}, {w.whole});
}

/// Larger blocks make faster products, but S then costs more.
index largest_block(const execution& run, index columns) {
  const index most = run.on_cpu() ? 128 : 512;
  return std::clamp<index>(rounded_up(columns / 8, 64), 64, most);
}

void qr_on_device(execution& run, const view& a) {
  const index steps = std::min(a.size.rows, a.size.columns);
  const index block = largest_block(run, a.size.columns);
  panel_runner panels(run, a.type);
  const auto leaf = [&](interval few) {
    panels.launch("qr_panel", "solvers/dense/qr_panel.cl", part(a, {few.first, a.size.rows}, few),
                  few.size() + 1, [](kernel_call&) {});
  };
  const auto update = [&](interval done, interval rest) {
    const interval rows{done.first, a.size.rows};
    apply_block(run, {part(a, rows, done)}, part(a, rows, rest), true);
  };
  by_halves({0, steps}, {panels.width(), block}, leaf, update);
  for (index first = 0; first < steps; first += block)
    update({first, std::min(first + block, steps)}, {steps, a.size.columns});
  panels.check_waits();
}

void reflect_on_device(execution& run, const operand& a, const view& b, bool is_adjoint) {
  const index steps = std::min(a.entries.size.rows, a.entries.size.columns);
  const index block = largest_block(run, b.size.columns);
  const index blocks = parts_in(steps, block);
  for (index turn = 0; turn < blocks; ++turn) {
    const index first = (is_adjoint ? turn : blocks - 1 - turn) * block;
    const interval rows{first, b.size.rows};
    apply_block(run, {part(a.entries, rows, {first, std::min(first + block, steps)}), a.conjugated},
                part(b, rows, {0, b.size.columns}), is_adjoint);
  }
}

} // namespace

void factor_qr(const target& a) {
  working_target work("qr", a, 2 * elimination_work(a.entries.size));
  if (work.on_host())
    qr_on_host(work.entries());
  else
    qr_on_device(work.run(), work.entries());
  work.deliver();
}

void apply_reflectors(node& a, const target& b, bool adjoint) {
  check_rows("qr", a.values.size, b.entries.size.rows);
  working_target work("apply_q", b,
                      static_cast<double>(count_of(a.values.size)) *
                          static_cast<double>(b.entries.size.columns),
                      &a);
  if (work.on_host())
    reflect_on_host(work.read(a), work.entries(), adjoint);
  else
    reflect_on_device(work.run(), work.read(a), work.entries(), adjoint);
  work.deliver();
}

} // namespace tilia::detail
