#include "runtime/environment.hpp"

#include <tilia/blas.hpp>

#include <fmt/core.h>

#include <atomic>
#include <charconv>
#include <cstdio>

namespace tilia::blas {
namespace {

constexpr double default_threshold = 0x1p27; // a product of 512×512 matrices

double from_environment() {
  const std::string text = detail::normalized(detail::variable("TILIA_BLAS_THRESHOLD"));
  double value = 0;
  const auto [stop, failure] = std::from_chars(text.data(), text.data() + text.size(), value);
  if (failure == std::errc() && *stop == '\0' && value >= 0)
    return value;
  if (!text.empty()) // a BLAS call cannot throw
    fmt::print(
        stderr,
        "tilia: TILIA_BLAS_THRESHOLD is \"{}\", and not a number such as 0 or 1e9; using {:.0f}\n",
        text, default_threshold);
  return default_threshold;
}

std::atomic<double>& setting() {
  static std::atomic<double> value{from_environment()};
  return value;
}

} // namespace

double threshold() { return setting(); }

void set_threshold(double volume) { setting() = volume; }

} // namespace tilia::blas
