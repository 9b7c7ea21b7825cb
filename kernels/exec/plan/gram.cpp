#include "exec/plan/gram.hpp"

#include "ir/tree.hpp"
#include "runtime/rounding.hpp"

#include <algorithm>

namespace tilia::detail {
namespace {

bool are_transposes(const node* a, const node* b) {
  return a->op == b->op && !is_core(*a) && a->operand_type == b->operand_type &&
         same_view(a->values, transposed(b->values)) &&
         a->values.structure == transposed(b->values).structure &&
         a->number.bytes == b->number.bytes &&
         std::equal(a->operands.begin(), a->operands.end(), b->operands.begin(), are_transposes);
}

} // namespace

bool is_gram(const node& n) {
  // Small or shallow real products take no tensor cores, and so are symmetric as they are. An
  // operand that is a formula is better computed once.
  const bool is_real = parts_of(n.values.type) == 1;
  // Integers and residues are exactly symmetric anyway, and each strip would encode them again.
  return n.is(op::product) && !n.windowed && n.values.batch.count == 1 &&
         !is_integer(n.values.type) && n.values.size.rows >= (is_real ? 192 : 2) &&
         (!is_real || depth_of(n) >= 64 || !n.left().is(op::load)) &&
         are_transposes(&unconjugated(n.left()), &unconjugated(n.right()));
}

bool is_hermitian_gram(const node& product) {
  return parts_of(product.values.type) == 2 &&
         (product.left().is(op::conj)) != (product.right().is(op::conj));
}

std::vector<window> lower_strips(extent size) {
  // A strip wastes half of its top square, which must be small beside its height.
  const index width = rounded_up(std::max<index>(size.rows / 8, 1), 256);
  std::vector<window> strips;
  for (index first = 0; first < size.columns; first += width)
    strips.push_back({{size.rows - first, std::min(width, size.columns - first)}, {first, first}});
  return strips;
}

std::vector<window> triangle_parts(const execution& run, extent size) {
  return run.on_cpu() ? lower_strips(size) : std::vector<window>{{size, {}}};
}

} // namespace tilia::detail
