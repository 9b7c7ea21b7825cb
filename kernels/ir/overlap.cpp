#include "ir/overlap.hpp"

#include "ir/tree.hpp"

#include <tilia/error.hpp>

#include <fmt/core.h>

#include <algorithm>
#include <numeric>

namespace tilia::detail {
namespace {

index longer_stride(const view& v) {
  return std::max(v.size.rows > 1 ? std::abs(v.row_stride) : 0,
                  v.size.columns > 1 ? std::abs(v.column_stride) : 0);
}

/// Whether the views take different columns, were the storage cut into lines of `pitch` elements.
bool apart_in_lines(view a, view b, index pitch) {
  if (pitch < 2)
    return false;
  for (index* stride : {&a.row_stride, &a.column_stride, &a.batch.stride, &b.row_stride,
                        &b.column_stride, &b.batch.stride})
    *stride %= pitch;
  const region p = region_of(a);
  const region q = region_of(b);
  const index gap = ((q.first - p.first) % pitch + pitch) % pitch;
  return gap > p.last - p.first && gap + (q.last - q.first) < pitch;
}

} // namespace

region region_of(const view& v) {
  region span{v.offset, v.offset};
  for (const index reach :
       {(v.size.rows - 1) * v.row_stride, (v.size.columns - 1) * v.column_stride,
        (v.batch.count - 1) * v.batch.stride})
    (reach < 0 ? span.first : span.last) += reach;
  return span;
}

byte_range bytes_spanned(const view& v) {
  if (count_of(v) == 0)
    return {0, 0};
  const region span = region_of(v);
  const index each = facts(v.type).bytes;
  return {static_cast<std::size_t>(span.first * each),
          static_cast<std::size_t>((span.last - span.first + 1) * each)};
}

bool may_overlap(const view& a, const view& b) {
  if (a.memory != b.memory || count_of(a.size) == 0 || count_of(b.size) == 0)
    return false;
  if (a.type != b.type)
    return true;
  const region p = region_of(a);
  const region q = region_of(b);
  return p.first <= q.last && q.first <= p.last &&
         !apart_in_lines(a, b, std::gcd(longer_stride(a), longer_stride(b))) &&
         !apart_in_lines(a, b, std::max(longer_stride(a), longer_stride(b)));
}

bool overlaps_itself(const view& v) {
  if (repeats(v))
    return count_of(v.size) != 0;
  if (v.size.rows <= 1 || v.size.columns <= 1)
    return false;
  // The shortest step down that a step across undoes.
  const index common = std::gcd(v.row_stride, v.column_stride);
  return std::abs(v.column_stride) / common < v.size.rows &&
         std::abs(v.row_stride) / common < v.size.columns;
}

void check_writable(const char* function, const view& destination) {
  if (overlaps_itself(destination))
    throw shape_error(fmt::format(
        "{}: with strides {} and {}, entries of the {}x{} destination are the same element",
        function, destination.row_stride, destination.column_stride, destination.size.rows,
        destination.size.columns));
}

} // namespace tilia::detail
