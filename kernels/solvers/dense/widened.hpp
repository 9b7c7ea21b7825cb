#pragma once

#include "exec/plan/assign.hpp"
#include "host/evaluate.hpp"
#include "ir/tree.hpp"

#include <complex>
#include <vector>

namespace tilia::detail {

using wide_numbers = std::vector<std::complex<double>>;

/// The entries of a column. They are widened on the host, since the device may lack double.
inline wide_numbers widened(const run_options& options, node& column) {
  const handle readable = host_readable(options, column);
  const view& source = readable.whole;
  wide_numbers values(static_cast<std::size_t>(source.size.rows));
  copy_on_host({source.memory->read_on_host(), source},
               {reinterpret_cast<std::byte*>(values.data()),
                dense_view(nullptr, element_type::complex64, source.size, false)});
  return values;
}

/// The entries of the main diagonal of an expression, widened likewise.
wide_numbers diagonal_values(const run_options& options, node& a);

} // namespace tilia::detail
