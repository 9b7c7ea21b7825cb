#pragma once

#include <tilia/detail/constant.hpp>

namespace tilia::detail {

/// How many parts of size `part` cover `total`.
constexpr index parts_in(index total, index part) { return (total + part - 1) / part; }

constexpr index rounded_up(index total, index part) { return parts_in(total, part) * part; }

} // namespace tilia::detail
