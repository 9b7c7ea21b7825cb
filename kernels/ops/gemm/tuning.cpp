// Which back end's parameters a device is tuned by.
#include "ops/gemm/cpu/register_tile.hpp"
#include "ops/gemm/gpu/tiling.hpp"
#include "runtime/context.hpp"

#include <tilia/error.hpp>
#include <tilia/tuning.hpp>

#include <fmt/format.h>
#include <fmt/ranges.h>

namespace tilia {
namespace {

bool suits_device(device of, detail::element_type number, const tuning& chosen) {
  const detail::device_profile& profile = of.context().profile();
  if (of.type() == device_type::cpu)
    return register_tile_from(chosen, profile.vector_bytes, number).has_value();
  return tiling_from(chosen, profile, facts(number).bytes).has_value();
}

} // namespace

std::vector<tuning> detail::tuning_candidates(device of, element_type number) {
  const device_profile& profile = of.context().profile();
  return of.type() == device_type::cpu ? register_tiles_to_try(profile.vector_bytes, number)
                                       : tilings_to_try(profile, facts(number).bytes);
}

tuning detail::current_tuning(device of, element_type number) {
  tuning saved = of.context().tunings().get(facts(number).name);
  return suits_device(of, number, saved) ? saved : tuning();
}

void detail::use_tuning(device of, element_type number, const tuning& chosen) {
  if (!chosen.empty() && !suits_device(of, number, chosen))
    throw device_error(
        fmt::format("use_tuning: {} cannot run {}; see tuning_candidates()", of.name(), chosen));
  of.context().tunings().set(facts(number).name, chosen);
  of.context().replays().clear();
}

std::string save_tuning(device of) { return of.context().tunings().save(); }

} // namespace tilia
