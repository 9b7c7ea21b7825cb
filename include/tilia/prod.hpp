#pragma once

#include <tilia/lowering/formulas.hpp>

namespace tilia {

/// The matrix product. It is computed when it is assigned.
template <class L, class R>
auto prod(const matrix_expression<L>& left, const matrix_expression<R>& right) {
  return detail::apply<detail::operation::product>(left(), right());
}

} // namespace tilia
