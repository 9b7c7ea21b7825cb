#include "solvers/dense/in_place_kernel.hpp"

namespace tilia::detail {

in_place_kernel::in_place_kernel(const execution& run, const char* name, const view& matrix)
    : matrix_(matrix), functions_(run), call_(name) {
  const node entries = load_of(matrix);
  functions_.operands("entry", {{&entries, matrix.type, &matrix_}});
}

kernel_call in_place_kernel::ended(std::initializer_list<std::string_view> files,
                                   launch_size size) {
  functions_.add_to(call_);
  define_numbers(call_, matrix_.type);
  call_.define("THREADS", size.group_size).define("ALONG_ROWS", runs_along_rows(matrix_) ? 1 : 0);
  call_.include("ops/arithmetic.cl");
  for (const std::string_view file : files)
    call_.include(file);
  return call_.over(size);
}

} // namespace tilia::detail
