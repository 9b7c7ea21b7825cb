// Times several ways of doing one job, interleaved, and prints them side by side.
#pragma once

#include <tilia/device.hpp>

#include <functional>
#include <string>
#include <type_traits>
#include <vector>

namespace benchmarks {

template <class T> constexpr const char* type_name = std::is_same_v<T, float> ? "float" : "double";

struct contender {
  std::string name;
  /// Does the job once, and waits for it.
  std::function<void()> run;
};

/// A contender that runs a statement of Tilia's, and waits for it.
template <class Statement> contender finished(const std::string& name, const Statement& statement) {
  return {name, [statement] {
            statement();
            tilia::finish();
          }};
}

/// Takes Google Benchmark's flags, and keeps the other arguments as filters.
void start(int argc, char** argv);

/// Each benchmark defines this, and `main` calls it after `start`.
void time_cases();

/// Whether a case's title contains one of the filters, if there are any.
bool wanted(const std::string& title);

/// Whether no argument such as `--without=FLINT` leaves this peer out.
bool wanted_peer(const std::string& name);

/// The value of an argument such as `--plot=rates.svg`, or nothing.
std::string option(const std::string& name);

inline bool on_gpu() { return tilia::current_device().type() == tilia::device_type::gpu; }

/// The median seconds of each contender.
std::vector<double> median_seconds(const std::vector<contender>& contenders);

/// The least seconds of a few short turns, for a benchmark with too many cases to interleave.
double least_seconds(const contender& timed);

/// Prints a row of a Markdown table: the first contender's rate, then each other's with the ratio.
/// Gives the seconds of each.
std::vector<double> report(const std::string& title, const std::vector<contender>& contenders,
                           double work, const std::string& unit);

/// Reports a product of n by n. `operation` names what is counted, as FLOP does.
inline void report_rate(const std::string& title, const std::vector<contender>& contenders,
                        std::size_t n, const std::string& operation) {
  report(title, contenders, 2 * static_cast<double>(n * n * n) * (on_gpu() ? 1e-12 : 1e-9),
         (on_gpu() ? "T" : "G") + operation + "/s");
}

} // namespace benchmarks
