// Dense and sparse matrices from and to Matrix Market files.
#include "io/files/formats.hpp"
#include "io/files/market_reader.hpp"
#include "io/files/values.hpp"
#include "ops/sparse/compressed_rows.hpp"

#include <fmt/core.h>

#include <array>
#include <cstring>
#include <iterator>
#include <string>

namespace tilia::detail {
namespace {

/// Nothing in a coordinate file bounds the size that it declares.
void check_dense_size(const market_header& header, element_type type, std::size_t limit) {
  const double bytes = static_cast<double>(header.rows) * static_cast<double>(header.columns) *
                       static_cast<double>(facts(type).bytes);
  if (header.is_coordinate && bytes > static_cast<double>(limit))
    throw memory_error(fmt::format("line {}: a dense {}x{} matrix takes {:.0f} bytes, and "
                                   "max_dense_bytes is {}; raise that if you mean to hold it",
                                   header.size_line.number, header.rows, header.columns, bytes,
                                   limit));
}

/// Entries at one position add up, as they do in SciPy.
void add_entry(const market_entry& entry, const host_view<std::byte>& matrix) {
  const element_type type = matrix.values.type;
  std::byte* const to = entry_at(matrix, entry.position);
  const wide_value old = widened(to, type);
  if (old == wide_value()) { // a sum would lose the sign of -0
    std::memcpy(to, entry.value.bytes.data(), static_cast<std::size_t>(facts(type).bytes));
    return;
  }
  const value_fault fault = store_value(old + widened(entry.value.bytes.data(), type), type, to);
  if (fault != value_fault::none)
    fail_at(entry.line, "the sum of the entries at this position " + explanation(fault, type));
}

/// A sparse matrix takes 8 bytes for each row, and its transpose for each column.
void check_sparse_sides(const market_header& header, std::size_t limit) {
  const std::size_t longer = std::max(header.rows, header.columns);
  if (longer > header.entries && longer > limit / sizeof(index))
    throw memory_error(
        fmt::format("line {}: a sparse {}x{} matrix takes 8 bytes for each row or column, and "
                    "max_dense_bytes is {}; raise that if you mean to hold it",
                    header.size_line.number, header.rows, header.columns, limit));
}

/// Adds up the entries at each position again, to name one whose sum the type cannot hold.
void check_sums(const market_reader& reader, const sparse_data& loaded) {
  std::vector<std::byte> sums(loaded.values->bytes());
  reader.for_each(loaded.type, [&](market_entry entry) {
    entry.position = {place_of(*loaded.pattern, entry.position), 0};
    add_entry(entry, {sums.data(), loaded.values_view()});
  });
}

std::string banner(std::string_view format, element_type type) {
  static constexpr std::array<std::string_view, 3> fields{"integer", "real", "complex"};
  return fmt::format("%%MatrixMarket matrix {} {} general\n", format,
                     fields[static_cast<std::size_t>(facts(type).kind)]);
}

} // namespace

void read_matrix_market(input_file& file, const load_target& target, const load_options& options) {
  const market_reader reader(file.read(file.remaining()));
  check_dense_size(reader.header(), target.type, options.max_dense_bytes);
  const host_view<std::byte> to = make_room(target, reader.header().rows, reader.header().columns);
  reader.for_each(target.type, [&](const market_entry& entry) { add_entry(entry, to); });
}

void write_matrix_market(output_file& file, const host_view<const std::byte>& from) {
  const element_type type = from.values.type;
  const extent size = from.values.size;
  file.write(fmt::format("{}{} {}\n", banner("array", type), size.rows, size.columns));
  std::string text;
  for (index k = 0; k < size.rows * size.columns; ++k) {
    text.clear();
    append_value(text, entry_at(from, {k % size.rows, k / size.rows}), type, complex_style::pair);
    file.write(text += '\n');
  }
}

sparse_pointer read_sparse_market(input_file& file, element_type type, const load_options& options,
                                  std::size_t first_index) {
  const market_reader reader(file.read(file.remaining()), first_index);
  const market_header& header = reader.header();
  check_sparse_sides(header, options.max_dense_bytes);
  return with_sparse_type(type, [&]<class T>(type_tag<T>) {
    std::vector<triplet<T>> entries;
    reader.for_each(type, [&](const market_entry& entry) {
      if (const T value = value_of<T>(entry.value); header.is_coordinate || value != T())
        entries.emplace_back(entry.position.rows, entry.position.columns, value);
    });
    sparse_pointer loaded =
        sparse_from_triplets({type, header.rows, header.columns}, entries.data(), entries.size());
    if (std::cmp_less(loaded->count(), entries.size()))
      check_sums(reader, *loaded);
    return loaded;
  });
}

void write_sparse_market(output_file& file, const sparse_data& a, std::size_t first_index) {
  const auto first = static_cast<index>(first_index);
  const compressed_rows pattern = a.pattern->on_host();
  file.write(fmt::format("{}{} {} {}\n", banner("coordinate", a.type), pattern.size.rows,
                         pattern.size.columns, a.count()));
  const std::byte* const values = a.values->read_on_host();
  std::string text;
  for (index i = 0; i < pattern.size.rows; ++i)
    for (const index place : places_in(pattern, i)) {
      text.clear();
      fmt::format_to(std::back_inserter(text), "{} {} ", i + first, pattern.columns[place] + first);
      append_value(text, values + place * facts(a.type).bytes, a.type, complex_style::pair);
      file.write(text += '\n');
    }
}

} // namespace tilia::detail
