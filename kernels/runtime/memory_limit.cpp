#include "runtime/memory_limit.hpp"

#include "runtime/context.hpp"
#include "runtime/environment.hpp"

#include <tilia/error.hpp>

#include <fmt/core.h>

#include <atomic>
#include <charconv>
#include <cmath>

namespace tilia {
namespace {

std::atomic<bool> is_chosen{false};
std::atomic<std::size_t> limit{no_memory_limit};

} // namespace

std::size_t detail::parse_memory_limit(std::string_view text) {
  const std::string value = normalized(text);
  if (value.empty())
    return no_memory_limit;
  double number = 0;
  const char* const rest = std::from_chars(value.data(), value.data() + value.size(), number).ptr;
  const std::string unit = normalized(rest);
  int power = 0;
  for (const std::string prefix : {"", "k", "m", "g", "t"}) {
    const double bytes = std::ldexp(number, 10 * power++);
    if ((unit == prefix || unit == prefix + "b" || unit == prefix + "ib") && bytes >= 1 &&
        bytes < 0x1p63)
      return static_cast<std::size_t>(bytes);
  }
  throw error(fmt::format("TILIA_MEMORY_LIMIT: \"{}\" is not a size. Give a positive number of "
                          "bytes, with K, M or G if you like, as in 512M or 1.5G",
                          text));
}

std::size_t memory_limit() {
  if (is_chosen)
    return limit;
  static const std::size_t from_environment =
      detail::parse_memory_limit(detail::variable("TILIA_MEMORY_LIMIT"));
  return from_environment;
}

void set_memory_limit(std::size_t bytes) {
  limit = bytes;
  is_chosen = true;
}

memory_use memory_used(device of) { return of.context().memory_used(); }

} // namespace tilia
