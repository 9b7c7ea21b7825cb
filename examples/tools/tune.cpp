// Searches the parameters of a device's product kernel, and saves the best where the library finds
// them:   tilia-tune [seconds]      TILIA_DEVICE chooses the device.
#include <tilia/tilia.hpp>

#include <algorithm>
#include <charconv>
#include <chrono>
#include <iostream>
#include <optional>
#include <random>
#include <string>

namespace {

using steady = std::chrono::steady_clock;

double seconds_since(steady::time_point start) {
  return std::chrono::duration<double>(steady::now() - start).count();
}

/// Whole numbers at odd sizes, so that every edge is met and no sum rounds.
template <class T> bool is_right(std::size_t m, std::size_t n, std::size_t k) {
  const tilia::matrix<T> a = tilia::random_matrix<int>(m, k, 1, tilia::uniform{-9, 9});
  const tilia::matrix<T> b = tilia::random_matrix<int>(k, n, 2, tilia::uniform{-9, 9});
  const tilia::matrix<T> c = prod(a, b);
  // Products with a vector use none of the tuned kernels.
  const tilia::vector<std::int64_t> x =
      tilia::random_vector<std::int64_t>(n, 3, tilia::uniform{1, 1000000});
  const auto whole = [](const auto& e) { return tilia::element_cast<std::int64_t>(e); };
  return norm_inf(prod(whole(c), x) - prod(whole(a), prod(whole(b), x))).value() == 0;
}

template <class T> double rate_at(std::size_t n) {
  const tilia::matrix<T> a = tilia::random_matrix<T>(n, n, 1);
  const tilia::matrix<T> b = tilia::random_matrix<T>(n, n, 2);
  tilia::matrix<T> c;
  double best = 0;
  for (int turn = 0; turn < 4; ++turn) {
    tilia::finish();
    const steady::time_point start = steady::now();
    c = prod(a, b);
    tilia::finish();
    best = std::max(best, 2e-9 * static_cast<double>(n * n * n) / seconds_since(start));
  }
  return best;
}

/// In GFLOP/s, or 0 if the candidate does not build or is wrong.
template <class T> double rate_of(const tilia::tuning& candidate, std::size_t n) try {
  tilia::use_tuning<T>(tilia::current_device(), candidate);
  return is_right<T>(n + 37, n - 5, 531) && is_right<T>(131, 67, 19) ? rate_at<T>(n) : 0;
} catch (const tilia::device_error&) {
  return 0;
}

void show_progress(const char* name, double fraction, double best) {
  const auto filled = static_cast<std::size_t>(40 * std::min(fraction, 1.));
  std::cout << '\r' << name << " [" << std::string(filled, '#') << std::string(40 - filled, ' ')
            << "] " << static_cast<long>(best) << " GFLOP/s " << std::flush;
}

template <class T> void tune(const char* name, double budget) {
  const steady::time_point start = steady::now();
  const tilia::device device = tilia::current_device();
  std::size_t n = 256;
  while (n < 4096 && rate_at<T>(n) > 400e-9 * static_cast<double>(n * n * n)) // under 5 ms
    n *= 2;
  std::vector<tilia::tuning> candidates = tilia::tuning_candidates<T>(device);
  std::shuffle(candidates.begin(), candidates.end(),
               std::random_device()); // so that another run tries others

  tilia::tuning best = tilia::current_tuning<T>(device);
  const double first_rate = rate_of<T>(best, n);
  double best_rate = first_rate;
  std::size_t tried = 0;
  for (; tried < candidates.size() && seconds_since(start) < budget; ++tried) {
    show_progress(name,
                  std::max(seconds_since(start) / budget,
                           static_cast<double>(tried) / static_cast<double>(candidates.size())),
                  best_rate);
    // A gain must be clear, and must show again beside the best so far.
    if (rate_of<T>(candidates[tried], n) <= 1.02 * best_rate)
      continue;
    best_rate = rate_of<T>(best, n);
    if (const double rate = rate_of<T>(candidates[tried], n); rate > 1.02 * best_rate) {
      best = candidates[tried];
      best_rate = rate;
    }
  }
  tilia::use_tuning<T>(device, best);
  show_progress(name, 1, best_rate);
  std::cout << "at n = " << n << ", from " << static_cast<long>(first_rate) << ", after " << tried
            << " of " << candidates.size() << " candidates\n ";
  for (const auto& [parameter, value] : best)
    std::cout << ' ' << parameter << '=' << value;
  std::cout << (best.empty() ? " the defaults\n" : "\n");
}

std::optional<double> seconds_from(std::string_view text) {
  double seconds = 0;
  const auto [stop, failure] = std::from_chars(text.data(), text.data() + text.size(), seconds);
  return failure == std::errc() && *stop == '\0' && seconds > 0 ? std::optional(seconds)
                                                                : std::nullopt;
}

} // namespace

int main(int argc, char** argv) try {
  const std::optional<double> budget = argc == 1 ? 120 : seconds_from(argv[1]);
  if (argc > 2 || !budget) {
    std::cerr << "usage: tilia-tune [seconds]\nTunes the device that TILIA_DEVICE chooses, by "
                 "default for 120 seconds.\n";
    return 2;
  }
  const tilia::device device = tilia::current_device();
  tilia::save_tuning(device); // so that a folder which cannot be written is found at once
  std::cout << "Tuning " << device.name() << '\n';
  const bool cpu = device.type() == tilia::device_type::cpu;
  const tilia::scoped_settings scope(
      {cpu ? tilia::product_method::cpu : tilia::product_method::packed, 0});
  const bool has_double = device.limits().has_double;
  tune<float>("float ", has_double ? *budget / 2 : *budget);
  if (has_double)
    tune<double>("double", *budget / 2);
  std::cout << "Saved in " << tilia::save_tuning(device) << '\n';
} catch (const std::exception& failure) {
  std::cerr << failure.what() << '\n';
  return 1;
}
