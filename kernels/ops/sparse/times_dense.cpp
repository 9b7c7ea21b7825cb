// A sparse matrix times a dense one, as a core. The node's number is the address of the sparse
// matrix. Its left operand counts the rows that are wanted, so slicing that slices the product.
#include "host/arithmetic.hpp"
#include "ir/numbers.hpp"
#include "ops/sparse/compressed_rows.hpp"
#include "ops/sparse/times_dense_on_device.hpp"

#include <bit>

namespace tilia::detail {
namespace {

const sparse_data& sparse_of(const node& n) {
  return *std::bit_cast<const sparse_data*>(value_of<std::uint64_t>(n.number));
}

/// Calls `use` with the matrix in the node's precision. A real one stays real.
template <class Use> void with_factors(const node& n, Use use) {
  const sparse_data& a = sparse_of(n);
  const element_type type = parts_of(a.type) == 2 ? n.operand_type : real_type(n.operand_type);
  use(type == a.type ? a : *sparse_converted(a, type));
}

/// Entry (i, j) of each dense matrix is at `i·steps.rows + j·steps.columns`.
template <class T> struct host_product {
  const index* rows;
  extent size;
  const T* x;
  extent x_steps;
  T* out;
  extent out_steps;

  /// A real factor scales each part of a complex one, so that an Inf stays in its part.
  template <class Factor, class Entry> void multiply(const sparse_data& a) const {
    const auto* const values = values_of<Factor>(a);
    const compressed_rows pattern = a.pattern->on_host();
    const auto multiply_row = [&](index row, const T* column, auto step) {
      decltype(wrapping(T())) sum{};
#pragma GCC unroll 1 // rows are short
      for (const index place : places_in(pattern, row)) {
        const auto entry = converted<Entry>(column[pattern.columns[place] * step]);
        if constexpr (std::is_same_v<Factor, Entry>)
          sum += times(values[place], entry);
        else
          sum += values[place] * entry;
      }
      return static_cast<T>(sum);
    };
    if (size.columns == 1 && x_steps.rows == 1)
      for (index i = 0; i < size.rows; ++i)
        out[i * out_steps.rows] = multiply_row(rows[i], x, std::integral_constant<index, 1>());
    else
      for (index i = 0; i < size.rows; ++i)
        for (index j = 0; j < size.columns; ++j)
          out[i * out_steps.rows + j * out_steps.columns] =
              multiply_row(rows[i], x + j * x_steps.columns, x_steps.rows);
  }
};

extern const operation sparse_on_left;
extern const operation sparse_on_right;

/// On the right, it is the transpose of the product on the left, with both operands transposed.
template <bool OnLeft> class sparse_core final : public core {
public:
  extent size_of(const operand_list& operands) const override {
    const extent rows = operands[0].values.size;
    const extent dense = operands[1].values.size;
    return OnLeft ? extent{rows.rows, dense.columns} : extent{dense.rows, rows.columns};
  }

  axes axes_of(std::size_t operand) const override {
    if (operand == 0)
      return OnLeft ? axes{axis::rows, axis::whole} : axes{axis::whole, axis::columns};
    return OnLeft ? axes{axis::depth, axis::columns} : axes{axis::rows, axis::depth};
  }

  std::optional<index> index_limit(const node& n, std::size_t operand) const override {
    return operand == 0 ? std::optional(sparse_of(n).pattern->size.rows) : std::nullopt;
  }

  bool slice(node& n, const window& part) const override {
    return slice_either_way(n, part, turn, slice_neighbours);
  }

  double cost(const node& n) const override {
    const sparse_data& a = sparse_of(n);
    return 2 + 2 * static_cast<double>(a.count() * parts_of(n.operand_type)) /
                   static_cast<double>(std::max<index>(a.pattern->size.rows, 1));
  }

  std::optional<index> replay_key(const node& n) const override {
    return static_cast<index>(sparse_of(n).values->version());
  }

  bool may_fall_to_host() const override { return true; }

  void evaluate(const node& n, const host_operands& in, std::byte* out) const override {
    const extent result = size_of(n.operands);
    const index pitch = n.right().values.size.columns;
    const auto oriented = [](extent e) { return OnLeft ? e : extent{e.columns, e.rows}; };
    with_arithmetic(n, [&]<class T>(type_tag<T>) {
      if constexpr (!is_residue<T>)
        with_factors(n, [&](const sparse_data& a) {
          const host_product<T> product{reinterpret_cast<const index*>(in[0]),
                                        oriented(result),
                                        reinterpret_cast<const T*>(in[1]),
                                        oriented({pitch, 1}),
                                        reinterpret_cast<T*>(out),
                                        oriented({result.columns, 1})};
          if (a.type != n.operand_type)
            product.template multiply<real_t<T>, T>(a);
          else if (parts_of(n.right().values.type) == 1)
            product.template multiply<T, real_t<T>>(a);
          else
            product.template multiply<T, T>(a);
        });
    });
  }

  void launch(execution& run, step outputs) const override {
    output& work = outputs.front();
    if (!OnLeft && count_of(work.destination.size) == 1) // which is its own transpose
      turn(*work.core);
    else if (!OnLeft)
      transpose(work);
    with_factors(*work.core, [&](const sparse_data& a) {
      multiply_sparse(run, a, work.core->left().values.offset, work);
    });
  }

private:
  /// A kernel takes only neighbouring rows of the sparse matrix.
  static bool slice_neighbours(node& n, const window& part) {
    const bool are_neighbours = n.is(sparse_on_left)
                                    ? part.size.rows <= 1 || part.down.rows == 1
                                    : part.size.columns <= 1 || part.across.columns == 1;
    return are_neighbours && slice_by_axes(n, part);
  }

  static void turn(node& n) {
    n.op = n.is(sparse_on_left) ? &sparse_on_right : &sparse_on_left;
    transpose(n.left());
    transpose(n.right());
  }
};

template <bool OnLeft> constexpr sparse_core<OnLeft> sparse_descriptor;

constexpr operation sparse_on_left{"prod", same_type, nullptr, &sparse_descriptor<true>};
constexpr operation sparse_on_right{"prod", same_type, nullptr, &sparse_descriptor<false>};

} // namespace

node sparse_times(const sparse_data& a, element_type type, node& rows, node& dense,
                  bool is_turned) {
  check_sized(dense);
  if (is_turned)
    check_inner_sizes(transposing(dense.values.size).size, transposing(a.pattern->size).size);
  else
    check_inner_sizes(a.pattern->size, dense.values.size);
  rows = position_node({a.pattern->size.rows, 1}, 0, {1, 0});
  if (!is_integer(type))
    take_as_real(dense);
  const extent size{a.pattern->size.rows, dense.values.size.columns};
  return {&sparse_on_left,       type,          false,
          {nullptr, type, size}, {rows, dense}, constant_of(std::bit_cast<std::uint64_t>(&a))};
}

} // namespace tilia::detail
