// Residues in a lowered expression: which modulus each node has, and numbers that become residues.
#pragma once

#include "host/evaluate.hpp"

#include <tilia/detail/node.hpp>

namespace tilia::detail {

/// Whether a node is a residue that awaits its modulus, as `identity_matrix<residue>` does.
inline bool lacks_modulus(const node& n) { return n.values.type == element_type::residue; }

/// Throws `modulus_error` if a value is of residues that do not all fit a type.
void check_range(element_type type, const node& value);

/// Gives a new node the modulus of its signature or its operands, if it is a residue.
void settle_modulus(node& made, signature types);

/// The types of a node's operands, for another node that computes as it does.
inline signature arithmetic_of(const node& n) {
  return {n.operand_type, n.operand_type, n.modulus};
}

/// Writes the residues of real or integer entries, row by row. Throws `modulus_error` for a
/// fraction.
void reduce_on_host(host_view<const std::byte> from, std::uint64_t p, std::byte* to,
                    element_type type);

} // namespace tilia::detail
