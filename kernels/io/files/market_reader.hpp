// The entries of a Matrix Market file, one at a time, for a target of any kind.
#pragma once

#include "io/files/lines.hpp"

#include <tilia/detail/constant.hpp>
#include <tilia/detail/view.hpp>

#include <cstddef>
#include <functional>
#include <string_view>

namespace tilia::detail {

/// In the order of the banner's words: general, symmetric, skew-symmetric and hermitian.
enum class market_symmetry { none, symmetric, skew_symmetric, hermitian };

/// What the banner and the line of sizes declare.
struct market_header {
  /// 1 for a vector, which is taken as a column.
  std::size_t dimensions = 2;
  bool is_coordinate = false;
  /// The numbers in each value: none in a pattern, and two if it is complex.
  std::size_t parts = 1;
  market_symmetry symmetry = market_symmetry::none;
  std::size_t rows = 0;
  std::size_t columns = 1;
  /// The entries in the file. Their mirror images may be as many again.
  std::size_t entries = 0;
  text_line size_line;
  /// The number that the file gives to the first row and column.
  std::size_t first_index = 1;
};

/// One entry, whose position counts from 0.
struct market_entry {
  extent position;
  constant value;
  text_line line;
};

/// Refers to the text, which must outlive it.
class market_reader {
public:
  /// Throws `format_error` for a bad header, or one that disagrees with the number of entries.
  explicit market_reader(std::string_view text, std::size_t first_index = 1);

  const market_header& header() const { return header_; }

  /// Visits each entry as `type`, and then any mirror image of it. Coordinates may repeat.
  void for_each(element_type type, const std::function<void(const market_entry&)>& visit) const;

private:
  line_reader body_;
  market_header header_;
};

} // namespace tilia::detail
