// Times `load` on ten million numbers beside NumPy. `--python=` names an interpreter that has it.
#include "timing.hpp"

#include <fmt/core.h>
#include <tilia/files.hpp>
#include <tilia/tilia.hpp>
#include <unistd.h>

#include <algorithm>
#include <chrono>
#include <cmath>
#include <cstdio>
#include <exception>
#include <filesystem>
#include <limits>
#include <memory>
#include <random>
#include <stdexcept>
#include <string>

namespace benchmarks {
namespace {

namespace fs = std::filesystem;

constexpr std::size_t entry_count = 10'000'000;

/// Normal draws, each passed through `rounded`.
template <class T, class Round> tilia::matrix<T> draws(std::size_t columns, Round rounded) {
  tilia::matrix<T> a(entry_count / columns, columns);
  std::mt19937_64 engine(1);
  std::normal_distribution<double> normal;
  for (std::size_t k = 0; k < entry_count; ++k)
    a(k / columns, k % columns) = static_cast<T>(rounded(normal(engine)));
  return a;
}

/// NumPy times itself, so that the start of its interpreter does not count.
double numpy_seconds(const fs::path& file) {
  const fs::path script = fs::path(__FILE__).parent_path() / "peers/numpy_files.py";
  const std::string command =
      fmt::format("'{}' '{}' '{}'", option("python").empty() ? "python3" : option("python"),
                  script.string(), file.string());
  // NOLINTNEXTLINE(bugprone-command-processor): the peer is another program
  const std::unique_ptr<std::FILE, int (*)(std::FILE*)> output(::popen(command.c_str(), "r"),
                                                               ::pclose);
  double seconds = 0;
  // NOLINTNEXTLINE(bugprone-unchecked-string-to-number-conversion): it is checked
  if (!output || std::fscanf(output.get(), "%lf", &seconds) != 1)
    throw std::runtime_error(command + " failed");
  return seconds;
}

template <class T> double tilia_seconds(const fs::path& file, const tilia::matrix<T>& saved) {
  tilia::matrix<double> a;
  const auto begin = std::chrono::steady_clock::now();
  tilia::load(file, a);
  const std::chrono::duration<double> taken = std::chrono::steady_clock::now() - begin;
  if (norm_inf(a - saved) != 0)
    throw std::runtime_error(file.string() + " was misread");
  return taken.count();
}

/// Each has five turns of two loads, and its best load counts.
template <class T, class Round>
void time_load(const std::string& title, const char* ending, std::size_t columns, Round rounded) {
  if (!wanted(title))
    return;
  const fs::path file = fs::temp_directory_path() / fmt::format("tilia-{}{}", ::getpid(), ending);
  const tilia::matrix<T> a = draws<T>(columns, rounded);
  tilia::save(file, a);
  const std::shared_ptr<void> remover(nullptr, [&](void*) { std::remove(file.c_str()); });
  double own = std::numeric_limits<double>::infinity();
  double peer = own;
  for (int turn = 0; turn < 5; ++turn) {
    own = std::min({own, tilia_seconds(file, a), tilia_seconds(file, a)});
    peer = std::min(peer, numpy_seconds(file));
  }
  fmt::print("| {} | {:.1f} ms | NumPy {:.1f} ({:.2f}×) |\n", title, own * 1e3, peer * 1e3,
             peer / own);
  std::fflush(stdout);
}

} // namespace
} // namespace benchmarks

void benchmarks::time_cases() {
  const auto all_digits = [](double x) { return x; };
  const auto four_decimals = [](double x) { return std::round(x * 1e4) / 1e4; };
  time_load<double>(".npy", ".npy", 1000, all_digits);
  time_load<double>("CSV, all digits", ".csv", 1000, all_digits);
  time_load<double>("CSV, 4 decimals", ".csv", 1000, four_decimals);
  time_load<int>("CSV, small integers", ".csv", 1000, [](double x) { return x * 100; });
  time_load<double>("CSV, all digits, one column", ".csv", 1, all_digits);
  time_load<double>("CSV, 4 decimals, one column", ".csv", 1, four_decimals);
}
