#pragma once

#include <tilia/matrix.hpp>

#include <memory>

namespace tilia::detail {

/// A matrix of any layout that formulas can read.
template <class T> using matrix_operand = whole<const T, 2>;

/// An expression that is read several times. It is computed once, unless it is a part of one of the
/// library's matrices of T, which must then outlive the result.
template <class T> matrix_operand<T> evaluated(node& a) {
  const auto entries = std::make_shared<handle>();
  if (a.is(op::load) && a.values.type == type_of<T>() && !a.values.memory->exposed()) {
    entries->whole = a.values;
  } else {
    *entries = allocate(type_of<T>(), extent{});
    assign(*entries, a);
  }
  return matrix_operand<T>(entries);
}

} // namespace tilia::detail
