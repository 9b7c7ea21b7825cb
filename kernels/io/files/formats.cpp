// Picks a format by a name's ending, and puts the path in front of any error.
#include "io/files/formats.hpp"

#include "exec/plan/assign.hpp"
#include "io/files/lines.hpp"
#include "ir/views.hpp"

#include <fmt/core.h>

#include <array>
#include <filesystem>

namespace tilia::detail {
namespace {

enum class file_kind { npy, matrix_market, table };

struct file_format {
  std::string_view ending;
  file_kind kind;
  char separator = ' ';
};

file_format format_of(const std::string& path) {
  static constexpr std::array<file_format, 6> formats{{{".npy", file_kind::npy},
                                                       {".mtx", file_kind::matrix_market},
                                                       {".csv", file_kind::table, ','},
                                                       {".tsv", file_kind::table, '\t'},
                                                       {".txt", file_kind::table},
                                                       {".dat", file_kind::table}}};
  const std::string ending = std::filesystem::path(path).extension();
  for (const file_format& format : formats)
    if (is_word(ending, format.ending))
      return format;
  throw format_error("the name must end in .npy, .mtx, .csv, .tsv, .txt or .dat");
}

void check_market_form(const std::string& path, market_form form) {
  if (form.first_index > 1)
    throw format_error(fmt::format("the first index is {}, and must be 0 or 1", form.first_index));
  if (form.needs_ending && !is_word(std::filesystem::path(path).extension().string(), ".mtx"))
    throw format_error("a sparse matrix takes a Matrix Market file, whose name must end in .mtx");
}

template <class Work>
void naming_the_file(const char* function, const std::string& path, Work work) {
  const auto named = [&](const error& failure) {
    return fmt::format("{}: {}: {}", function, path, failure.what());
  };
  try {
    work();
  } catch (const format_error& failure) {
    throw format_error(named(failure));
  } catch (const file_error& failure) {
    throw file_error(named(failure));
  } catch (const shape_error& failure) {
    throw shape_error(named(failure));
  } catch (const memory_error& failure) {
    throw memory_error(named(failure));
  }
}

} // namespace

host_view<std::byte> make_room(const load_target& target, std::size_t rows, std::size_t columns) {
  const extent size = checked_size(target.type, rows, columns);
  if (target.rank == 1 && rows > 1 && columns > 1)
    throw shape_error(fmt::format(
        "the file holds a {}x{} matrix, and a vector takes one row or one column", rows, columns));
  const view made = target.rank == 1 ? dense_view(target.allocate({count_of(size), 1}).memory,
                                                  target.type, size, true)
                                     : target.allocate(size);
  return {made.memory->write_on_host(), made};
}

void load_file(const std::string& path, const load_target& target, const load_options& options) {
  naming_the_file("load", path, [&] {
    const file_format format = format_of(path);
    input_file file(path);
    if (format.kind == file_kind::npy)
      read_npy(file, target);
    else if (format.kind == file_kind::matrix_market)
      read_matrix_market(file, target, options);
    else
      read_table(file, format.separator, target, options);
  });
}

sparse_pointer load_sparse(const std::string& path, element_type type, const load_options& options,
                           market_form form) {
  sparse_pointer loaded;
  naming_the_file("load", path, [&] {
    check_market_form(path, form);
    input_file file(path);
    loaded = read_sparse_market(file, type, options, form.first_index);
  });
  return loaded;
}

void save_sparse(const std::string& path, const sparse_data& a, market_form form) {
  naming_the_file("save", path, [&] {
    check_market_form(path, form);
    output_file file(path);
    write_sparse_market(file, a, form.first_index);
    file.commit();
  });
}

void save_file(const std::string& path, node& root, int rank) {
  naming_the_file("save", path, [&] {
    const file_format format = format_of(path);
    if (root.values.type == element_type::residue) // an empty matrix that has no modulus yet
      root.values.type = element_type::uint8;
    output_file file(path);
    const handle readable = host_readable(thread_options(), root);
    const host_view<const std::byte> entries = read_on_host(readable.whole);
    if (format.kind == file_kind::npy)
      write_npy(file, entries, rank);
    else if (format.kind == file_kind::matrix_market)
      write_matrix_market(file, entries);
    else
      write_table(file, format.separator, entries);
    file.commit();
  });
}

} // namespace tilia::detail
