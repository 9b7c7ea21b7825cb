// The windows of ranges, rows and diagonals, and the indices that they refuse.
#include <tilia/detail/slicers.hpp>
#include <tilia/error.hpp>

#include <fmt/core.h>

#include <algorithm>

namespace tilia::detail {
namespace {

void check_inside(const slice& indices, index size, std::string_view what, extent whole) {
  const auto limit = static_cast<std::size_t>(size);
  index reach = 0;
  index last = 0;
  if (indices.size() == 0
          ? indices.start() <= limit
          : indices.start() < limit && static_cast<index>(indices.size()) > 0 &&
                !__builtin_mul_overflow(indices.size() - 1, indices.stride(), &reach) &&
                !__builtin_add_overflow(indices.start(), reach, &last) && last >= 0 && last < size)
    return;
  throw shape_error(fmt::format("view: {} {} from {} in steps of {} do not lie inside {}x{}",
                                indices.size(), what, indices.start(), indices.stride(), whole.rows,
                                whole.columns));
}

} // namespace

window slices::operator()(extent size) const {
  const auto is_all = [](const slice& s) {
    return s.start() == 0 && s.stride() == 1 && s.size() == every_index;
  };
  if (is_all(rows))
    return slices{range(0, static_cast<std::size_t>(size.rows)), columns}(size);
  if (is_all(columns))
    return slices{rows, range(0, static_cast<std::size_t>(size.columns))}(size);
  check_inside(rows, size.rows, "rows", size);
  check_inside(columns, size.columns, "columns", size);
  // The stride of a single index is never used, and may be anything.
  const auto step = [](const slice& indices) { return indices.size() > 1 ? indices.stride() : 1; };
  return {{static_cast<index>(rows.size()), static_cast<index>(columns.size())},
          {static_cast<index>(rows.start()), static_cast<index>(columns.start())},
          {step(rows), 0},
          {0, step(columns)}};
}

void throw_no_line(const char* kind, std::size_t number, extent size) {
  throw shape_error(fmt::format("{0}: there is no {0} {1} in {2}x{3}", kind,
                                static_cast<index>(number), size.rows, size.columns));
}

window diagonal::operator()(extent size) const {
  if (above > size.columns || above < -size.rows)
    throw shape_error(
        fmt::format("diag: there is no diagonal {} in {}x{}", above, size.rows, size.columns));
  const extent first{std::max<index>(-above, 0), std::max<index>(above, 0)};
  return {
      {std::min(size.rows - first.rows, size.columns - first.columns), 1}, first, {1, 1}, {0, 1}};
}

window reshaping::operator()(extent size) const {
  const extent wanted{static_cast<index>(rows), static_cast<index>(columns)};
  index count = 0;
  if (wanted.rows < 0 || wanted.columns < 0 || __builtin_mul_overflow(rows, columns, &count) ||
      count != size.rows * size.columns)
    throw shape_error(fmt::format("reshape: {}x{} does not have as many entries as {}x{}",
                                  wanted.rows, wanted.columns, size.rows, size.columns));
  return size.columns == 1 ? window{wanted, {}, {wanted.columns, 0}, {1, 0}}
                           : window{wanted, {}, {0, wanted.columns}, {0, 1}};
}

window only_line::operator()(extent size) const {
  if (size.rows != 1 && size.columns != 1)
    throw shape_error(fmt::format("a {}x{} matrix is not a vector", size.rows, size.columns));
  return size.columns == 1 ? window{size, {}} : transposing(size);
}

} // namespace tilia::detail
