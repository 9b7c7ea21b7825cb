// Where products and transposes of sparse matrices are computed.
#include "ir/core.hpp"
#include "ops/sparse/compressed_rows.hpp"
#include "ops/sparse/rearrange.hpp"
#include "runtime/process.hpp"

namespace tilia::detail {
namespace {

/// A device takes several launches and waits, so the host does more than it would of a statement.
bool is_small(const run_options& options, index entries) {
  return std::cmp_less_equal(entries, options.settings.host_limit) || is_exiting() ||
         is_forked_child();
}

} // namespace

sparse_pointer sparse_product(const sparse_data& a, const sparse_data& b) {
  check_inner_sizes(a.pattern->size, b.pattern->size);
  const run_options& options = thread_options();
  if (is_small(options, a.count() + b.count()))
    return sparse_product_on_host(a, b);
  execution run(options, options.usual_device());
  return sparse_product(run, a, b);
}

sparse_pointer sparse_transposed(const sparse_data& a) {
  if (sparse_pointer source = a.transpose_of.lock())
    return source;
  const run_options& options = thread_options();
  return derived(a, a.transposed, [&] {
    const auto on_device = [&] {
      execution run(options, options.usual_device());
      return sparse_transposed(run, a);
    };
    std::shared_ptr<sparse_data> turned =
        is_small(options, a.count()) ? transposed_on_host(a) : on_device();
    turned->transpose_of = a.weak_from_this();
    return turned;
  });
}

} // namespace tilia::detail
