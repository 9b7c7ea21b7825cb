#include "ops/sparse/task_kernels.hpp"

#include "codegen/emitter.hpp"
#include "ops/scan/scan.hpp"
#include "ops/sparse/compressed_rows.hpp"
#include "runtime/rounding.hpp"

#include <fmt/core.h>

#include <numeric>

namespace tilia::detail {

index task_kernels::lanes() const { return run_->profile().compute_capability >= 80 ? 32 : 1; }

std::string task_kernels::call::pass(std::string_view type, kernel_call::argument argument) {
  std::string name = joined("p", kernel.arguments().size());
  kernel.pass(std::move(argument));
  parameters += joined(type, " ", name, ", ");
  return name;
}

std::string task_kernels::pass_array(call& to, const array& memory, old_values old) const {
  if (!memory || memory->bytes() == 0)
    return "0";
  to.kernel.count_bytes(memory->bytes());
  return to.pass("global void*", {*memory, *run_, old});
}

void task_kernels::add(call& to, const sparse_data& matrix) const {
  add(to, *matrix.pattern, matrix.values);
}

void task_kernels::add(call& to, const sparse_pattern& pattern, const array& values) const {
  to.arguments += ", (csr){";
  for (const array& part : {pattern.row_starts, pattern.columns, values})
    to.arguments += pass_array(to, part) + ", ";
  to.arguments += "}";
}

void task_kernels::add(call& to, const array& memory) const {
  to.arguments += ", " + pass_array(to, memory);
}

void task_kernels::add(call& to, const buffer& workspace) {
  to.arguments +=
      ", " +
      to.pass("global void*", std::shared_ptr<const buffer>(std::shared_ptr<void>(), &workspace));
}

void task_kernels::add(call& to, overwritten target) const {
  to.arguments += ", " + pass_array(to, target.memory, old_values::discard);
  if (target.memory->bytes() != 0)
    to.kernel.writes(*target.memory);
}

void task_kernels::add(call& to, updated target) const {
  add(to, target.memory);
  to.kernel.writes(*target.memory);
}

void task_kernels::add(call& to, index whole) {
  to.arguments += ", " + to.pass("long", {&whole, sizeof whole});
}

void task_kernels::add(call& to, double real) const {
  const auto narrow = static_cast<float>(real);
  to.arguments += ", " + (real_type(type_) == element_type::float64
                              ? to.pass("number", {&real, sizeof real})
                              : to.pass("number", {&narrow, sizeof narrow}));
}

void task_kernels::launch(call& made, index tasks) const {
  constexpr index threads = least_streaming_threads;
  kernel_call& kernel = made.kernel;
  define_arithmetic(kernel, run_->profile(), type_);
  kernel.pass(tasks).define("THREADS", threads).define("TASK_LANES", lanes());
  kernel.include("ops/arithmetic.cl").include("ops/sparse/csr.cl");
  for (const std::string_view file : files_)
    kernel.include(file);
  kernel.append(fmt::format("KERNEL(THREADS)({}long tasks) {{\n  if (get_global_id(0) < tasks)\n   "
                            " {}_task(get_global_id(0){});\n}}\n",
                            made.parameters, kernel.name(), made.arguments));
  run_->launch(kernel.over({parts_in(tasks, threads), threads}));
}

void sum_exclusively(execution& run, const array& counts, index count) {
  if (run.on_cpu() && run.profile().shares_host_memory) { // which spares it two builds
    auto* const entries = reinterpret_cast<index*>(counts->write_on_host());
    std::exclusive_scan(entries, entries + count, entries, index{0});
    return;
  }
  const view all = dense_view(counts.get(), element_type::int64, {count, 1}, true);
  scan_exclusively(run, all, all);
}

std::shared_ptr<sparse_pattern> pattern_with_lengths(execution& run, extent size, array lengths) {
  sum_exclusively(run, lengths, size.rows + 1);
  const auto count = lengths->element<index>(size.rows);
  return new_pattern(size, count, std::move(lengths), new_array<std::int32_t>(count));
}

} // namespace tilia::detail
