#include "solvers/dense/panel.hpp"

#include "runtime/midway.hpp"
#include "runtime/rounding.hpp"
#include "solvers/dense/in_place_kernel.hpp"

#include <tilia/error.hpp>

#include <fmt/core.h>

#include <algorithm>
#include <bit>

namespace tilia::detail {
namespace {

constexpr index panel_bytes = 32768;  // of local memory
constexpr index register_bytes = 512; // of each work-item
constexpr index few_groups = 32;
constexpr index header_words = 16; // of the partial results; the first says that a wait gave up
constexpr const char* waiting_check = "co-residency";

/// OpenCL does not promise that work-groups run side by side. On NVIDIA's cards, from Volta on, as
/// many do as fit, and volatile accesses are seen by all of them.
bool groups_can_wait(context& device) {
  const auto probe = [](execution& run) {
    storage partials(static_cast<std::size_t>(run.compute_units() + 1) * sizeof(std::uint32_t));
    kernel_call call("co_residency");
    call.pass(partials.bring_to(run)).writes(partials).include("solvers/dense/co_residency.cl");
    run.launch(call.over({run.compute_units(), 256}));
    if (*reinterpret_cast<const std::uint32_t*>(partials.read_on_host()) != run.compute_units())
      throw device_error("the work-groups did not run side by side");
  };
  return device.profile().compute_capability >= 70 &&
         device.failure_of(waiting_check, probe).empty();
}

/// A launch for each step pays only where a step is long.
index rows_in_global_copy(const execution& run, index rows) {
  const index least = std::min<index>(rows, run.on_cpu() ? 16384 : 1024);
  return rounded_up(std::max(parts_in(rows, run.compute_units()), least), 32);
}

} // namespace

panel_runner::panel_runner(execution& run, element_type type)
    : run_(&run), width_(facts(type).bytes == 16 ? 16 : 32),
      groups_can_wait_(groups_can_wait(run.device())) {
  // Three slots, each with a record for every group and one more. A word takes 8 bytes with its
  // tag.
  const index bytes =
      8 * header_words + 3 * (run_->compute_units() + 1) * (width_ + 2) * 2 * facts(type).bytes;
  partials_ = run_->workspace(bytes);
  run_->fill_with_zeros(partials_, static_cast<std::size_t>(bytes));
}

void panel_runner::launch(const panel_kernel& forms, const view& panel, index last_step,
                          const std::function<void(kernel_call&)>& pass) {
  const index rows = panel.size.rows;
  if (rows >= index{1} << 30)
    throw memory_error(
        fmt::format("a factorization takes fewer than 2^30 rows, and this has {}", rows));
  const bool cpu = run_->on_cpu();
  const index bytes = facts(panel.type).bytes;
  const auto fits = [&](index rows_each) {
    return groups_can_wait_ && rows <= rows_each * run_->compute_units();
  };
  // Few rows to a work-item make a short step, but each group must hear from all the others. The
  // first panel is the tallest, and settles this for one program to serve them all.
  if (own_rows_ == 0)
    own_rows_ = std::min(static_cast<index>(std::bit_ceil(
                             static_cast<std::size_t>(parts_in(rows, 256 * few_groups)))),
                         register_bytes / (width_ * bytes));
  const bool in_registers = !cpu && !forms.in_registers.empty() && fits(256 * own_rows_);
  const index local_rows = in_registers ? 256 * own_rows_ : panel_bytes / (width_ * bytes);
  const bool in_local = fits(local_rows);
  const index spread_rows =
      in_registers ? local_rows : rounded_up(parts_in(rows, 2 * few_groups), 64);
  const index group_rows =
      in_local ? std::min(local_rows, spread_rows) : rows_in_global_copy(*run_, rows);
  const index groups = parts_in(rows, group_rows);
  const index pitch = (in_local ? local_rows : group_rows) +
                      (cpu ? 16 : 8); // keeps the columns in different banks and sets
  const auto copy =
      in_local ? partials_ : run_->workspace(groups * pitch * panel.size.columns * bytes);

  const index steps_each = groups_can_wait_ || groups == 1 ? last_step + 1 : 1;
  for (index step = 0; step <= last_step; step += steps_each)
    run_->launch_streaming([&](index threads) {
      in_place_kernel kernel(*run_, forms.name, panel);
      kernel.call()
          .define("WIDTH", width_)
          .define("WAIT", groups_can_wait_ ? 1 : 0)
          .define("OWN_ROWS", in_registers ? own_rows_ : 0)
          .define("REDUCES_WARPS", run_->profile().compute_capability >= 80 ? 1 : 0)
          .define("HEADER_WORDS", header_words)
          .define("LOCAL_PITCH", in_local ? pitch : 0)
          .pass(*partials_)
          .pass(*copy);
      for (const index number :
           {rows, panel.size.columns, group_rows, pitch, next_tag_, step, step + steps_each})
        kernel.call().pass(number);
      pass(kernel.call());
      return kernel.ended({"solvers/dense/messages.cl", "solvers/dense/panel.cl",
                           "solvers/dense/gpu/divisor.cl",
                           in_registers ? forms.in_registers : forms.file},
                          {groups, cpu ? 1 : std::max<index>(threads, in_registers ? 256 : 0)});
    });
  next_tag_ += last_step + 1;
  has_waited_ = has_waited_ || (groups_can_wait_ && groups > 1);
}

void panel_runner::check_waits() {
  std::uint64_t gave_up = 0;
  if (has_waited_)
    run_->device().read(*partials_, 0, reinterpret_cast<std::byte*>(&gave_up), sizeof gave_up);
  if (gave_up == 0)
    return;
  run_->device().note_failure(waiting_check, "a wait between work-groups gave up");
  throw_midway(
      fmt::format("a factorization gave up, because {} did not run its work-groups side by "
                  "side. Later ones will not need that, so it can be tried again",
                  run_->profile().name));
}

} // namespace tilia::detail
