#include "exec/plan/host_choice.hpp"

#include "runtime/process.hpp"

#include <tilia/settings.hpp>

namespace tilia::detail {

device device_for(const storage& written, const std::optional<device>& home) {
  if (context* const owner = written.owning_device())
    return device(*owner);
  return home ? *home : current_device();
}

bool is_host_sized(double work) {
  return work <= static_cast<double>(current_settings().host_limit) || is_exiting();
}

bool is_near_host(const storage& used, const storage& written, const std::optional<device>& home) {
  return used.was_written_on_host() || is_exiting() ||
         (!used.exposed_on_device() && device_for(written, home).type() == device_type::cpu);
}

} // namespace tilia::detail
