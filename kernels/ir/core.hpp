#pragma once

#include "ir/operation.hpp"

#include <cstdint>
#include <optional>
#include <string_view>

namespace tilia::detail {

class execution;
class step;
class term;
struct output;

/// What one dimension of an operand runs along.
enum class axis : std::uint8_t {
  rows,    ///< those of the result: row i needs only index i
  columns, ///< likewise
  depth,   ///< what is summed or folded away
  whole    ///< any entry of the result may need any index
};

struct axes {
  axis rows;
  axis columns;

  bool has(axis wanted) const { return rows == wanted || columns == wanted; }
  bool operator==(const axes&) const = default;
};

/// The axes of an operand of an element-wise operator.
inline constexpr axes pointwise{axis::rows, axis::columns};

/// The most bytes of workspace for each entry of a core's operands and of its result.
struct workspace_rates {
  std::array<index, operand_list::capacity> operands{};
  index result = 0;
};

/// Slices a core's operands along its axes. False, with nothing changed, if the window is no choice
/// of rows and columns.
bool slice_by_axes(node& n, const window& part);

/// Slices a core or, failing that, its transpose. `turn` makes either one into the other.
bool slice_either_way(node& n, const window& part, void (*turn)(node&),
                      bool (*slice)(node&, const window&) = slice_by_axes);

/// An operation each of whose entries depends on many entries of its operands, so that it needs
/// kernels of its own. Slicing, overlap and out-of-core blocks all follow from its axes.
class core {
public:
  /// The size of the result. Throws `shape_error` if the operands do not fit.
  virtual extent size_of(const operand_list& operands) const = 0;

  virtual axes axes_of(std::size_t operand) const = 0;

  /// Makes the node give only a window of its result, by slicing its operands. False, with nothing
  /// changed, if that cannot be done.
  virtual bool slice(node& n, const window& part) const { return slice_by_axes(n, part); }

  /// Turns a new node into a cheaper one with the same value, if its operands allow that.
  virtual void simplify(node& /*n*/) const {}

  /// If an operand holds indices, how many things they choose among. Indices are 64-bit integers
  /// whatever the arithmetic, and are checked before a statement runs.
  virtual std::optional<index> index_limit(const node& /*n*/, std::size_t /*operand*/) const {
    return {};
  }

  /// Whether the first operand may be the destination itself, whatever its axes.
  virtual bool works_in_place() const { return false; }

  /// What each entry costs on the host beyond its operands, in the units of `work_of`.
  virtual double cost(const node& /*n*/) const { return 1; }

  /// Writes the whole result as dense rows.
  virtual void evaluate(const node& n, const host_operands& in, std::byte* out) const = 0;

  /// The same from operands of the node's type that are not dense rows, where that spares copying
  /// them. False if it does not.
  virtual bool evaluate_strided(const node& /*n*/, const host_views& /*in*/,
                                std::byte* /*out*/) const {
    return false;
  }

  /// Queues a step that has this core. It may change the step's nodes.
  virtual void launch(execution& run, step work) const = 0;

  /// If its launches can be replayed, a number for all that decides them beyond its node.
  virtual std::optional<index> replay_key(const node& /*n*/) const { return {}; }

  /// Whether the core is a reduction, whose steps may have further reductions and element-wise
  /// outputs. The step of any other core has one output, unless it is a chain of small batches.
  virtual bool is_reduction() const { return false; }

  /// Whether its operands may be batches.
  virtual bool takes_batches() const { return false; }

  /// The element-wise operator that joins its results over two parts of the depth, out of core.
  /// With none the depth cannot be cut.
  virtual const operation* join() const { return nullptr; }

  /// For when even a few rows do not fit a device: the same result by cores that have a `join`.
  using restatement = term (*)(const node& n);
  virtual restatement restated() const { return nullptr; }

  /// Whether the host then computes it instead. That suits a core which only moves entries.
  virtual bool may_fall_to_host() const { return false; }

  virtual workspace_rates workspace(execution& /*run*/, const output& /*work*/) const { return {}; }

protected:
  constexpr core() = default;
  constexpr core(const core&) = default;
  core& operator=(const core&) = default;
  ~core() = default;
};

/// Throws `shape_error`, which ends with the advice, unless a matrix is square.
void check_square(std::string_view function, extent size, std::string_view advice = {});

/// Throws `shape_error` unless matrices of these sizes have a product.
void check_inner_sizes(extent left, extent right);

/// The length of the axis that a core sums or folds away, or 1 if it has none.
index depth_of(const node& n);

/// Whether some operand of a core runs along an axis.
bool spans(const node& n, axis wanted);

/// Narrows a core to a part of its depth.
void take_depth(node& n, index first, index count);

} // namespace tilia::detail
