// The rows of a source that a column of indices chooses, or its columns by a row of indices. The
// source and the epilogue are computed in one element-wise kernel.
#include "codegen/emitter.hpp"
#include "host/arithmetic.hpp"
#include "ir/core.hpp"
#include "ir/term.hpp"
#include "ops/elementwise/elementwise.hpp"
#include "runtime/rounding.hpp"

#include <algorithm>

namespace tilia::detail {
namespace {

/// For each row, the one that a CPU prefetches meanwhile.
term later_rows(extent size) {
  constexpr index entries_ahead = 512;
  const extent column{size.rows, 1};
  return {op::min,
          {element_type::int64},
          term(position_node(column, parts_in(entries_ahead, std::max<index>(size.columns, 16)),
                             {1, 0})),
          filled(element_type::int64, column, size.rows - 1)};
}

void read_gather(const execution& run, const node& n, emitter& functions, kernel_call& call) {
  const bool by_rows = n.is(op::gather_rows);
  functions.operand("source", n.left(), n.values.type);
  functions.operand("chosen", n.right(), element_type::int64);
  if (by_rows && run.on_cpu())
    functions.operand("later_row", later_rows(n.values.size).root(), element_type::int64);
  functions.read_by("GATHERED", n);
  call.define("BY_ROWS", by_rows ? 1 : 0).include("ops/gather/gather.cl");
}

template <bool ByRows> class gather_core final : public core {
public:
  extent size_of(const operand_list& operands) const override {
    const extent source = operands[0].values.size;
    const extent indices = operands[1].values.size;
    return ByRows ? extent{indices.rows, source.columns} : extent{source.rows, indices.columns};
  }

  axes axes_of(std::size_t operand) const override {
    return (operand == 0) == ByRows ? axes{axis::whole, axis::columns}
                                    : axes{axis::rows, axis::whole};
  }

  std::optional<index> index_limit(const node& n, std::size_t operand) const override {
    const extent source = n.left().values.size;
    return operand == 1 ? std::optional(ByRows ? source.rows : source.columns) : std::nullopt;
  }

  /// The transpose of a gather of rows is a gather of columns.
  bool slice(node& n, const window& part) const override { return slice_either_way(n, part, turn); }

  bool may_fall_to_host() const override { return true; }

  void evaluate(const node& n, const host_operands& in, std::byte* out) const override {
    with_arithmetic(n, [&](auto tag) {
      using T = decltype(tag)::type;
      const extent size = size_of(n.operands);
      const index width = n.left().values.size.columns;
      const auto* const source = reinterpret_cast<const T*>(in[0]);
      const auto* const chosen = reinterpret_cast<const index*>(in[1]);
      for (index i = 0; i < size.rows; ++i)
        for (index j = 0; j < size.columns; ++j)
          reinterpret_cast<T*>(out)[i * size.columns + j] =
              ByRows ? source[chosen[i] * width + j] : source[i * width + chosen[j]];
    });
  }

  void launch(execution& run, step work) const override {
    assign_elementwise(run, work, read_gather);
  }

private:
  static void turn(node& n) {
    n.op = n.is(op::gather_rows) ? &op::gather_columns : &op::gather_rows;
    transpose(n.left());
    transpose(n.right());
  }
};

template <bool ByRows> constexpr gather_core<ByRows> gather_descriptor;

} // namespace

constexpr operation op::gather_rows{"project", same_type, nullptr, &gather_descriptor<true>};
constexpr operation op::gather_columns{"project", same_type, nullptr, &gather_descriptor<false>};

} // namespace tilia::detail
