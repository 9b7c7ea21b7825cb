// Residues in a lowered expression: which modulus each node has, and numbers that become residues.
#pragma once

#include <tilia/detail/node.hpp>

namespace tilia::detail {

/// Whether a node is a residue that awaits its modulus, as `identity_matrix<residue>` does.
inline bool lacks_modulus(const node& n) { return n.values.type == element_type::residue; }

/// Throws `modulus_error` if a value is of residues that do not all fit a type.
void check_range(element_type type, const node& value);

/// Gives a new node the modulus of its arithmetic or its operands, if it is a residue.
void settle_modulus(node& made, arithmetic numbers);

/// The arithmetic of a node, for another node that computes as it does.
inline arithmetic arithmetic_of(const node& n) { return {n.operand_type, n.modulus}; }

} // namespace tilia::detail
