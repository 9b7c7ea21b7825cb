// The untemplated form of an expression, which the compiled library plans and runs.
#pragma once

#include <tilia/detail/view.hpp>

#include <array>
#include <cstddef>
#include <cstring>

namespace tilia::detail {

enum class operation : std::uint8_t {
  // Leaves.
  load,
  constant,
  position, ///< the element number that a load through the same view would read
  // Each entry depends on many entries of the operands.
  product,
  inclusive_scan,
  exclusive_scan,
  // Reductions, which turn each row into one entry.
  sum,
  smallest,
  largest,
  norm,
  index_of_largest,
  // Element-wise, in the order of the table in kernels/ir/operators.hpp.
  add,
  subtract,
  multiply,
  divide,
  scale,   ///< a real number times a complex one
  unscale, ///< a complex number over a real one
  negate,
  convert,
  min,
  max,
  abs,
  conj,
  real,
  imag,
  sqrt,
  exp,
  log,
  log10,
  pow,
  sin,
  cos,
  tan,
  sinh,
  cosh,
  tanh,
  asin,
  acos,
  atan,
  floor,
  ceil,
  is_zero,
  triangle, ///< its operand, under the structure of its own view
  shift_right,
  random_below,
  random_bits,
  hypot,
};

/// One value of any element type.
struct constant {
  alignas(16) std::array<std::byte, 16> bytes{};
};

template <class T> constant constant_of(T value) {
  constant result;
  std::memcpy(result.bytes.data(), &value, sizeof value);
  return result;
}

template <class T> T value_of(const constant& number) {
  T value{};
  std::memcpy(static_cast<void*>(&value), number.bytes.data(), sizeof value);
  return value;
}

struct node {
  operation op{};
  /// The type to which the operands are converted.
  element_type operand_type{};
  /// Whether `values` looks at this node's own result, which must then be formed first.
  bool windowed = false;
  /// The type and size of every node, and the mapping of loads, positions and windowed nodes.
  view values;
  node* left = nullptr;
  node* right = nullptr;
  constant number;
  /// If not 0, the entries are residues: unsigned integers below it. An operand that has none is
  /// an integer, and is reduced first.
  std::uint64_t modulus = 0;
};

inline node load_of(view source) {
  source.structure = general;
  return {operation::load, source.type, false, source, nullptr, nullptr, {}};
}

inline node position_node(extent size, index first, extent step) {
  node result = load_of({nullptr, element_type::int64, size, first, step.rows, step.columns});
  result.op = operation::position;
  return result;
}

/// The unsigned integer in which residues are computed, and that in which they are stored.
inline element_type word_for(std::uint64_t modulus) {
  return modulus <= 1U << 31 ? element_type::uint32 : element_type::uint64;
}
element_type storage_for(std::uint64_t modulus);

inline node constant_node(element_type type, extent size, const constant& number) {
  node made{operation::constant, type, false, {nullptr, type, size}, nullptr, nullptr, number};
  if (type == element_type::residue) { // its first bytes are its value, in any width
    made.modulus = modulus_or_zero(value_of<residue>(number));
    made.operand_type = made.values.type = word_for(made.modulus);
  }
  return made;
}

/// The types that an operation takes and gives.
struct signature {
  element_type operands;
  element_type result;
  /// For residues, if it is not to be taken from the operands.
  std::uint64_t modulus = 0;
};

/// Applies an operation to one operand or two. Throws `shape_error` if their sizes disagree, and
/// `modulus_error` if their moduli do.
node combined(operation op, signature types, node& left, node* right = nullptr);

/// The products of the matrices that are stacked in each operand, stacked likewise.
node stacked_product(signature types, node& left, node& right);

/// Narrows an expression to a window, by narrowing its operands wherever that is possible.
void take_slice(node& root, const window& part);

inline void transpose(node& root) { take_slice(root, transposing(root.values.size)); }

/// Repeats a 1×1 expression over `size`.
inline void broadcast(node& root, extent size) { take_slice(root, {size, {}, {}, {}}); }

} // namespace tilia::detail
