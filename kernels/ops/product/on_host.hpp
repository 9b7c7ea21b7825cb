// Small products on the host, whose results are dense rows.
#pragma once

#include "ir/operation.hpp"

namespace tilia::detail {

/// A product or a batch, of dense rows.
void multiply_members(const node& product, const host_operands& in, std::byte* out);

/// One product of any views. False if the right one must first be copied.
bool multiply_strided(arithmetic numbers, const host_view<const std::byte>& left,
                      const host_view<const std::byte>& right, std::byte* out);

} // namespace tilia::detail
