// The matrix product as a core. It chooses between the exact engine and GEMM.
#include "ir/batches.hpp"
#include "ir/residues.hpp"
#include "ops/batch/chain.hpp"
#include "ops/batch/small_members.hpp"
#include "ops/batch/small_product.hpp"
#include "ops/exact/emulation.hpp"
#include "ops/exact/exact_product.hpp"
#include "ops/gemm/gemm.hpp"
#include "ops/product/on_host.hpp"

#include <algorithm>
#include <bit>

namespace tilia::detail {
namespace {

/// The exact engine takes one product at a time.
void multiply_members_exactly(execution& run, const output& work) {
  for (index member = 0; member < work.destination.batch.count; ++member) {
    node_pool nodes;
    multiply_exactly(run, member_of(work, member, nodes));
  }
}

/// Whether an operand is a square triangle of the opposite triangle of another node, or a multiple
/// or the conjugate of one.
bool is_diagonal(const node& n) {
  if (n.is(op::conj) || n.is(op::negate))
    return is_diagonal(n.left());
  if (n.is(op::multiply) || n.is(op::scale))
    return (n.left().is(op::constant) && is_diagonal(n.right())) ||
           (n.right().is(op::constant) && is_diagonal(n.left()));
  if (!n.is(op::triangle) || !n.left().is(op::triangle) ||
      n.values.size.rows != n.values.size.columns)
    return false;
  const affine_form& outer = n.values.structure;
  return (outer == triangle_from(true, 0) || outer == triangle_from(false, 0)) &&
         n.left().values.structure == transposed(n.values).structure;
}

class product_core final : public core {
public:
  extent size_of(const operand_list& operands) const override {
    const extent left = operands[0].values.size;
    const extent right = operands[1].values.size;
    check_inner_sizes(left, right);
    return {left.rows, right.columns};
  }

  axes axes_of(std::size_t operand) const override {
    return operand == 0 ? axes{axis::rows, axis::depth} : axes{axis::depth, axis::columns};
  }

  /// A window that transposes is one that does not, on Bᵀ·Aᵀ.
  bool slice(node& n, const window& part) const override {
    return slice_either_way(n, part, transpose_operands);
  }

  /// A diagonal operand scales the rows or the columns of the other.
  void simplify(node& n) const override {
    const bool scales_rows = is_diagonal(n.left());
    const bool scales_columns = is_diagonal(n.right());
    // Dᴴ·D must be exactly real, which only a Gram product sees to.
    if ((!scales_rows && !scales_columns) ||
        (scales_rows && scales_columns && parts_of(n.values.type) == 2 &&
         n.left().is(op::conj) != n.right().is(op::conj)))
      return;
    node& scales = scales_rows ? n.left() : n.right();
    const window down_diagonal{n.values.size, {}, {1, 1}, {}};
    const window across_diagonal{n.values.size, {}, {}, {1, 1}};
    take_slice(scales, scales_rows ? down_diagonal : across_diagonal);
    n = combined(op::multiply, arithmetic_of(n), {scales, scales_rows ? n.right() : n.left()});
  }

  /// The host's vectors do several terms in the time of one addition. The columns that are left
  /// over go in ever narrower strips, each of which takes as long as a whole one.
  double cost(const node& n) const override {
    const type_facts& type = facts(n.values.type);
    const index lanes = type.kind == number_kind::real ? 64 / type.bytes : 16 / type.bytes;
    const index width = n.right().values.size.columns;
    const index strips = width / lanes + std::popcount(static_cast<std::size_t>(width % lanes));
    const double each_term = width > 1 && type.kind == number_kind::real
                                 ? static_cast<double>(strips) / static_cast<double>(width)
                                 : 1 / static_cast<double>(lanes);
    return static_cast<double>(type.bytes) / 8 +
           each_term * static_cast<double>(n.left().values.size.columns);
  }

  void evaluate(const node& n, const host_operands& in, std::byte* out) const override {
    multiply_members(n, in, out);
  }

  bool evaluate_strided(const node& n, const host_views& in, std::byte* out) const override {
    return multiply_strided(arithmetic_of(n), in[0], in[1], out);
  }

  void launch(execution& run, step outputs) const override {
    const output& work = outputs.front();
    const bool is_small = has_small_members(run, work);
    if (is_small && run.on_cpu())
      launch_chain(run, outputs);
    else if (is_small)
      multiply_small(run, work);
    else if (work.core->modulus != 0 && is_batch(*work.core))
      multiply_members_exactly(run, work);
    else if (suits_exact_engine(run, work))
      multiply_exactly(run, work);
    else if (!multiply_by_emulation(run, work))
      multiply(run, work);
  }

  std::optional<index> replay_key(const node& /*n*/) const override { return 0; }

  bool takes_batches() const override { return true; }

  const operation* join() const override { return &op::add; }

  workspace_rates workspace(execution& run, const output& work) const override {
    if (suits_exact_engine(run, work))
      return exact_workspace(run, work);
    // The right operand of a complex product is packed as twice as many numbers.
    const element_type type = work.core->values.type;
    return {{2 * facts(type).bytes, 2 * facts(type).bytes * parts_of(type)}};
  }

private:
  static void transpose_operands(node& n) {
    n.operands = {n.right(), n.left()};
    transpose(n.left());
    transpose(n.right());
  }
};

element_type product_type(element_type operands) {
  return digits_in(operands) != 0 ? element_type::int32 : operands;
}

constexpr product_core product_descriptor;

} // namespace

constexpr operation op::product{"prod", product_type, nullptr, &product_descriptor};

} // namespace tilia::detail
