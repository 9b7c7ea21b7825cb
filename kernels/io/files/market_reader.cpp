#include "io/files/market_reader.hpp"

#include "io/files/cells.hpp"
#include "io/files/values.hpp"
#include "io/numeral.hpp"

#include <tilia/error.hpp>

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <array>
#include <initializer_list>
#include <limits>
#include <optional>

namespace tilia::detail {
namespace {

std::optional<text_line> next_market_line(line_reader& lines) {
  while (!lines.is_done()) {
    const text_line line = lines.next();
    if (const std::string_view text = trimmed(line.text); !text.empty() && text.front() != '%')
      return line;
  }
  return {};
}

/// The words of a line, which must have `count`. The rest of the array is empty.
std::array<std::string_view, 5> words_of(const text_line& line, std::size_t count) {
  std::array<std::string_view, 5> words;
  std::size_t found = 0;
  for (cell_reader cells(line.text, ' '); const auto cell = cells.next(); ++found)
    if (found < count)
      words[found] = cell->text;
  if (found != count)
    fail_at(line,
            fmt::format("{} should have {} words, and has {}", excerpt(line.text), count, found));
  return words;
}

/// Which of some keywords a word of the banner is.
std::size_t keyword_index(const text_line& banner, std::string_view word,
                          std::initializer_list<std::string_view> keywords) {
  const auto* const found =
      std::ranges::find_if(keywords, [&](std::string_view k) { return is_word(word, k); });
  if (found == keywords.end())
    fail_at(banner, fmt::format("{} is none of {}", excerpt(word), fmt::join(keywords, ", ")));
  return static_cast<std::size_t>(found - keywords.begin());
}

market_header read_banner(line_reader& lines) {
  text_line banner = lines.next();
  while (trimmed(banner.text).empty() && !lines.is_done())
    banner = lines.next();
  if (!is_word(trimmed(banner.text).substr(0, 14), "%%matrixmarket"))
    fail_at(banner, excerpt(banner.text) + " does not begin with %%MatrixMarket");
  const auto words = words_of(banner, 5);
  market_header header;
  header.dimensions = 1 + keyword_index(banner, words[1], {"vector", "matrix"});
  header.is_coordinate = keyword_index(banner, words[2], {"array", "coordinate"}) == 1;
  // SciPy writes the last of these, which the specification lacks.
  const std::size_t field = keyword_index(
      banner, words[3], {"pattern", "real", "complex", "integer", "double", "unsigned-integer"});
  header.parts = field <= 2 ? field : 1;
  header.symmetry = static_cast<market_symmetry>(
      keyword_index(banner, words[4], {"general", "symmetric", "skew-symmetric", "hermitian"}));
  if (header.parts == 0 && !header.is_coordinate)
    fail_at(banner, "an array cannot be a pattern");
  return header;
}

std::size_t whole_number(const text_line& line, std::string_view word, std::size_t least,
                         std::size_t most) {
  std::size_t value = 0;
  if (convert_exactly(numeral_of(word, 10), value) != std::errc() || value < least || value > most)
    fail_at(line,
            fmt::format("{} is not a whole number from {} to {}", excerpt(word), least, most));
  return value;
}

/// Reads the sizes, and gives the number of entries that they call for, which may be vast.
double read_sizes(market_header& header) {
  const text_line& line = header.size_line;
  const auto words = words_of(line, header.dimensions + (header.is_coordinate ? 1 : 0));
  const auto size_at = [&](std::size_t i) {
    return whole_number(line, words[i], 0, std::numeric_limits<index>::max());
  };
  header.rows = size_at(0);
  header.columns = header.dimensions == 2 ? size_at(1) : 1;
  if (header.symmetry != market_symmetry::none && header.rows != header.columns)
    fail_at(line, fmt::format("a {}x{} matrix has no symmetry", header.rows, header.columns));
  if (header.is_coordinate)
    return static_cast<double>(size_at(header.dimensions));
  const auto rows = static_cast<double>(header.rows);
  if (header.symmetry == market_symmetry::none)
    return rows * static_cast<double>(header.columns);
  return rows * (rows + (header.symmetry == market_symmetry::skew_symmetric ? -1 : 1)) / 2;
}

/// An array runs down its columns. With a symmetry it has only the lower triangle.
index first_row_in(const market_header& header, index column) {
  if (header.symmetry == market_symmetry::none)
    return 0;
  return column + (header.symmetry == market_symmetry::skew_symmetric ? 1 : 0);
}

extent next_in_array(const market_header& header, extent last) {
  if (last.rows + 1 < static_cast<index>(header.rows))
    return {last.rows + 1, last.columns};
  return {first_row_in(header, last.columns + 1), last.columns + 1};
}

market_entry entry_of(const market_header& header, const text_line& line, extent array_position,
                      element_type type) {
  const std::size_t indices = header.is_coordinate ? header.dimensions : 0;
  const auto words = words_of(line, indices + header.parts);
  market_entry entry{array_position, {}, line};
  const auto index_at = [&](std::size_t i, std::size_t size) {
    const std::size_t first = header.first_index;
    if (i < indices && size == 0)
      fail_at(line, "an empty matrix has no entries");
    return i < indices
               ? static_cast<index>(whole_number(line, words[i], first, first + size - 1) - first)
               : 0;
  };
  if (header.is_coordinate)
    entry.position = {index_at(0, header.rows), index_at(1, header.columns)};
  const value_fault fault = parse_parts(header.parts == 0 ? "1" : words[indices],
                                        words[indices + 1], type, entry.value.bytes.data());
  if (fault != value_fault::none)
    fail_at(line, fmt::format("the value in {} {}", excerpt(line.text), explanation(fault, type)));
  return entry;
}

market_entry mirror_image(market_entry entry, market_symmetry symmetry, element_type type) {
  entry.position = {entry.position.columns, entry.position.rows};
  if (symmetry == market_symmetry::symmetric)
    return entry;
  const wide_value value = widened(entry.value.bytes.data(), type);
  const value_fault fault =
      store_value(symmetry == market_symmetry::hermitian ? conj(value) : -value, type,
                  entry.value.bytes.data());
  if (fault != value_fault::none)
    fail_at(entry.line, fmt::format("the mirror image of {} {}", excerpt(entry.line.text),
                                    explanation(fault, type)));
  return entry;
}

} // namespace

market_reader::market_reader(std::string_view text, std::size_t first_index)
    : body_(text), header_(read_banner(body_)) {
  header_.first_index = first_index;
  const std::optional<text_line> size_line = next_market_line(body_);
  if (!size_line)
    throw format_error("the file ends before its line of sizes");
  header_.size_line = *size_line;
  const double declared = read_sizes(header_);
  for (line_reader lines = body_; next_market_line(lines);)
    ++header_.entries;
  if (declared != static_cast<double>(header_.entries))
    fail_at(*size_line, fmt::format("{} calls for {:.0f} entries, and the file holds {}",
                                    excerpt(size_line->text), declared, header_.entries));
}

void market_reader::for_each(element_type type,
                             const std::function<void(const market_entry&)>& visit) const {
  extent array_position{first_row_in(header_, 0), 0};
  std::optional<bool> is_lower; // some programs write the upper triangle
  for (line_reader lines = body_; const auto line = next_market_line(lines);) {
    const market_entry entry = entry_of(header_, *line, array_position, type);
    array_position = next_in_array(header_, array_position);
    visit(entry);
    const auto [i, j] = entry.position;
    if (i == j && header_.symmetry == market_symmetry::skew_symmetric &&
        widened(entry.value.bytes.data(), type) != wide_value())
      fail_at(*line, "the diagonal of a skew-symmetric matrix must be zero");
    if (i == j || header_.symmetry == market_symmetry::none)
      continue;
    if (is_lower == (i < j))
      fail_at(*line, "both triangles have entries, so the banner should say \"general\"");
    is_lower = i > j;
    visit(mirror_image(entry, header_.symmetry, type));
  }
}

} // namespace tilia::detail
