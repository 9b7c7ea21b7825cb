#include "ops/sparse/rearrange.hpp"

#include "ops/sort/radix_sort.hpp"
#include "ops/sparse/compressed_rows.hpp"
#include "ops/sparse/task_kernels.hpp"
#include "runtime/rounding.hpp"

#include <bit>

namespace tilia::detail {
namespace {

/// A CPU's cores do this work better in the host's loops, which need no build.
bool suits_device(const execution& run, const sparse_data& a) {
  return (!run.on_cpu() || run.options().settings.host_limit == 0) && a.count() != 0 &&
         (run.profile().limits.has_double || facts(a.type).number != "double");
}

index bits_for(index count) {
  return std::bit_width(static_cast<std::size_t>(std::max<index>(count, 1) - 1));
}

/// A team has about a work-item for so many entries of a row. It is larger than a warp only where
/// rows are few.
index team_bits_for(const execution& run, const sparse_pattern& rows, index each) {
  const index most =
      rows.size.rows >= 128 * run.compute_units() ? 32 : streaming_threads(run.profile());
  return bits_for(std::clamp<index>(parts_in(rows.count, rows.size.rows * each), 2, most));
}

/// Null if a row has more columns than the table of a whole work-group holds.
std::shared_ptr<const sparse_pattern> pattern_on_device(execution& run, const sparse_pattern& a,
                                                        const sparse_pattern& b) {
  const index threads = streaming_threads(run.profile());
  const index rows = a.size.rows;
  const array starts = new_array<index>(rows + 1);
  const auto launch = [&](index team_bits, const array& out, bool has_starts) {
    kernel_call call("product_pattern");
    for (const array& read : {a.row_starts, a.columns, b.row_starts, b.columns})
      call.pass({*read, run});
    call.pass({*starts, run, has_starts ? old_values::keep : old_values::discard})
        .pass({*out, run, has_starts ? old_values::discard : old_values::keep})
        .writes(*starts)
        .writes(*out)
        .pass(rows)
        .pass(team_bits)
        .pass(has_starts ? 1 : 0);
    run.launch(call.define("THREADS", threads)
                   .include("ops/sparse/product_pattern.cl")
                   .over({parts_in(rows << team_bits, threads), threads}));
  };
  for (index bits = std::max<index>(team_bits_for(run, a, 1), 2);;
       bits = std::min(bits + 2, bits_for(threads))) {
    const array has_overflowed = new_array<std::int32_t>(1);
    launch(bits, has_overflowed, false);
    if (has_overflowed->element<std::int32_t>(0) == 0) {
      auto made = pattern_with_lengths(run, {rows, b.size.columns}, starts);
      launch(bits, made->columns, true);
      return made;
    }
    if (bits == bits_for(threads))
      return nullptr;
  }
}

sparse_pointer product_on_device(execution& run, const sparse_data& a, const sparse_data& b) {
  const auto pattern = a.pattern->last_product.get(
      b.pattern->serial, [&] { return pattern_on_device(run, *a.pattern, *b.pattern); });
  if (!pattern)
    return nullptr;
  sparse_pointer c = unfilled(pattern, a.type);
  const index bits = team_bits_for(run, *pattern, 4);
  task_kernels(run, {"ops/sparse/rearrange.cl"}, a.type)
      .launch("product_values", c->count() != 0 ? pattern->size.rows << bits : 0, a, b, *pattern,
              bits, overwritten{c->values});
  return c;
}

std::shared_ptr<sparse_data> transposed_on_device(execution& run, const sparse_data& a) {
  const extent size = a.pattern->size;
  node columns =
      load_of(dense_view(a.pattern->columns.get(), element_type::uint32, {a.count(), 1}, true));
  const radix_sort sorted(run, columns,
                          {element_type::uint32, parts_in(bits_for(size.columns + 1), 8), true});
  auto pattern =
      new_pattern({size.columns, size.rows}, a.count(), new_array<index>(size.columns + 1),
                  new_array<std::int32_t>(a.count()));
  auto turned = unfilled(pattern, a.type);
  task_kernels(run, {"ops/sparse/rearrange.cl"}, a.type)
      .launch("transpose_entry", a.count(), a, size.rows, size.columns, a.count(),
              sorted.keys().memory(), sorted.positions().memory(), overwritten{pattern->row_starts},
              overwritten{pattern->columns}, overwritten{turned->values});
  turned->pattern = transposed_pattern(a.pattern, [&] { return pattern; });
  return turned;
}

} // namespace

sparse_pointer sparse_product(execution& run, const sparse_data& a, const sparse_data& b) {
  sparse_pointer c;
  if (suits_device(run, a) && !shortfall_of([&] { c = product_on_device(run, a, b); }) && c)
    return c;
  return sparse_product_on_host(a, b);
}

std::shared_ptr<sparse_data> sparse_transposed(execution& run, const sparse_data& a) {
  std::shared_ptr<sparse_data> turned;
  if (suits_device(run, a) && a.count() < index{1} << 31 &&
      !shortfall_of([&] { turned = transposed_on_device(run, a); }))
    return turned;
  return transposed_on_host(a);
}

} // namespace tilia::detail
