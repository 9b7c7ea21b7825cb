// Matrix Market files, to and from any sparse matrix.
#pragma once

#include <viennacl/tilia/sparse_copy.hpp>

#include <fstream>
#include <iostream>
#include <string>

namespace viennacl::io {

/// Gives the file's number of lines. If it is missing or bad, this prints why and gives 0.
template <class M>
long read_matrix_market_file(M& to, const std::string& path, long first_index = 1) {
  tilia::sparse_matrix<tilia::detail::promoted_t<foreign::entry_t<M>>> loaded;
  try {
    tilia::load_matrix_market(path, loaded, static_cast<vcl_size_t>(first_index));
  } catch (const tilia::error& failure) {
    std::cerr << "tilia: " << failure.what() << '\n';
    return 0;
  }
  foreign::assign_sparse(to, loaded);
  long lines = 0;
  std::ifstream file(path);
  for (std::string line; std::getline(file, line);)
    ++lines;
  return std::max(lines, 2L); // a pipe can be read only once
}

/// Throws `file_error` if that fails. Maps are square, unless they use more columns.
template <class M>
void write_matrix_market_file(const M& from, const std::string& path, long first_index = 1) {
  using T = tilia::detail::promoted_t<foreign::entry_t<M>>;
  tilia::save_matrix_market(path, tilia::sparse_matrix<T>(foreign::square_operand(from)),
                            static_cast<vcl_size_t>(first_index));
}

} // namespace viennacl::io
