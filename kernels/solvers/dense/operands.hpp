// The operands of the factorizations, and the statements that they are written in.
#pragma once

#include "ir/tree.hpp"
#include "runtime/execution.hpp"

#include <tilia/detail/factor.hpp>

#include <optional>

namespace tilia::detail {

/// A matrix that is only read.
struct operand {
  view entries;
  bool conjugated = false;
};

inline operand adjoint(const operand& a) { return {transposed(a.entries), !a.conjugated}; }

/// An operand as an expression.
class operand_nodes {
public:
  explicit operand_nodes(const operand& a);
  operand_nodes(const operand_nodes&) = delete;
  operand_nodes& operator=(const operand_nodes&) = delete;
  ~operand_nodes() = default;

  node& root() { return *root_; }

private:
  node load_;
  node conjugate_;
  node* root_;
};

/// c -= a·b, on the device.
void subtract_product(execution& run, const view& c, const operand& a, const operand& b);

/// to = from, on the device.
void copy_entries(execution& run, const view& to, const view& from);

/// A matrix of the library's own, laid out like another.
handle allocate_like(const view& like, extent size);

} // namespace tilia::detail
