#pragma once

#include "ir/types.hpp"

#include <tilia/detail/node.hpp>

namespace tilia::detail {

/// Calls `visitor` with the `type_tag` of the numbers in which the host computes.
template <class Visitor> void with_arithmetic(arithmetic numbers, Visitor visitor) {
  if (numbers.modulus != 0)
    return visitor(type_tag<residue>());
  with_type(numbers.type, [&](auto tag) {
    if constexpr (is_computed<typename decltype(tag)::type>)
      visitor(tag);
  });
}

template <class Visitor> void with_arithmetic(const node& n, Visitor visitor) {
  with_arithmetic(arithmetic{n.operand_type, n.modulus}, visitor);
}

} // namespace tilia::detail
