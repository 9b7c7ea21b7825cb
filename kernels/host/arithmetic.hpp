#pragma once

#include "ir/types.hpp"

#include <tilia/detail/node.hpp>

namespace tilia::detail {

/// Calls `visitor` with the `type_tag` of the numbers in which a node computes on the host.
template <class Visitor> void with_arithmetic(const node& n, Visitor visitor) {
  if (n.modulus != 0)
    return visitor(type_tag<residue>());
  with_type(n.operand_type, [&](auto tag) {
    if constexpr (is_computed<typename decltype(tag)::type>)
      visitor(tag);
  });
}

} // namespace tilia::detail
