// What a statement that is computed inline takes from the library: its cores.
#include "ir/core.hpp"
#include "ops/product/on_host.hpp"
#include "runtime/log.hpp"
#include "runtime/options.hpp"

#include <tilia/detail/handle.hpp>

namespace tilia::detail {

bool may_run_inline() {
  thread_local const run_options* options = nullptr; // which saves a call
  if (options == nullptr)
    options = &thread_options();
  return options->settings.host_limit != 0 && options->recorded == nullptr && !is_logging();
}

bool multiply_entries(element_type type, const host_entries& a, const host_entries& b, void* out) {
  const auto as_view = [type](const host_entries& e) -> host_view<const std::byte> {
    return {static_cast<const std::byte*>(e.first),
            {nullptr, type, e.size, 0, e.steps.rows, e.steps.columns}};
  };
  return multiply_strided({type}, as_view(a), as_view(b), static_cast<std::byte*>(out));
}

constant reduce_entries(const operation& op, element_type type, const void* first, index count) {
  node row = load_of({nullptr, type, {1, count}});
  constant result;
  op.core->evaluate({&op, type, false, {nullptr, op.result(type), {1, 1}}, {row}},
                    {static_cast<const std::byte*>(first)}, result.bytes.data());
  return result;
}

} // namespace tilia::detail
