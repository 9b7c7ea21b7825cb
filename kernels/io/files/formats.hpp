// The reader and the writer of each format. Their errors leave the path to the caller.
#pragma once

#include "host/evaluate.hpp"
#include "io/files/file.hpp"
#include "ir/types.hpp"

#include <tilia/sparse.hpp>

namespace tilia::detail {

/// The first byte of an entry.
template <class Byte> Byte* entry_at(const host_view<Byte>& matrix, extent position) {
  const view& v = matrix.values;
  return matrix.base + (v.offset + distance(v, position)) * facts(v.type).bytes;
}

/// Dense zeros of a file's size, to be filled. A vector takes one row as well as one column.
host_view<std::byte> make_room(const load_target& target, std::size_t rows, std::size_t columns);

/// NumPy's binary format.
void read_npy(input_file& file, const load_target& target);
void write_npy(output_file& file, const host_view<const std::byte>& from, int rank);

/// CSV and its kin. A reader may find another separator than the usual one.
void read_table(input_file& file, char usual_separator, const load_target& target,
                const load_options& options);
void write_table(output_file& file, char separator, const host_view<const std::byte>& from);

/// Matrix Market.
void read_matrix_market(input_file& file, const load_target& target, const load_options& options);
void write_matrix_market(output_file& file, const host_view<const std::byte>& from);
sparse_pointer read_sparse_market(input_file& file, element_type type, const load_options& options,
                                  std::size_t first_index);
void write_sparse_market(output_file& file, const sparse_data& a, std::size_t first_index);

} // namespace tilia::detail
