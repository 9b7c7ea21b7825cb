#pragma once

#include <tilia/detail/byte_set.hpp>
#include <tilia/detail/checks.hpp>
#include <tilia/detail/view.hpp>

namespace tilia::detail {

/// The elements from `first` to `last`, both included.
struct region {
  index first;
  index last;
};

/// The stretch of storage in which a view that is not empty lies.
region region_of(const view& v);

/// The bytes from the first element of a view to its last, or none if it is empty.
byte_range bytes_spanned(const view& v);

/// False only if the views have no element in common. Blocks side by side in one matrix, and its
/// odd and even rows, are seen to be apart.
bool may_overlap(const view& a, const view& b);

/// Whether two entries of the view are the same element.
bool overlaps_itself(const view& v);

} // namespace tilia::detail
