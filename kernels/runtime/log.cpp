#include "runtime/log.hpp"

#include "runtime/environment.hpp"

#include <tilia/diagnostics.hpp>
#include <tilia/error.hpp>

#include <fmt/core.h>

#include <atomic>
#include <chrono>
#include <cstdio>
#include <memory>
#include <mutex>

namespace tilia {
namespace detail {
namespace {

class text_log {
public:
  void open(const std::string& path) {
    const std::string word = normalized(path);
    std::shared_ptr<std::FILE> file;
    if (word == "stderr" || word == "1") {
      file = {std::shared_ptr<void>(), stderr};
    } else if (!word.empty() && word != "0") {
      std::FILE* const opened = std::fopen(path.c_str(), "a");
      if (opened == nullptr)
        throw file_error(fmt::format("the log \"{}\" cannot be written; see TILIA_LOG", path));
      file.reset(opened, [](std::FILE* ended) { std::fclose(ended); });
    }
    const std::scoped_lock lock(mutex_);
    state_of_log = file != nullptr ? log_state::open : log_state::closed;
    file_ = std::move(file);
    begun_ = std::chrono::steady_clock::now();
  }

  bool is_open() {
    if (state_of_log == log_state::unset)
      open(variable("TILIA_LOG"));
    return state_of_log == log_state::open;
  }

  void add(std::string_view text) {
    const std::scoped_lock lock(mutex_);
    if (!file_)
      return;
    const std::chrono::duration<double> since = std::chrono::steady_clock::now() - begun_;
    std::fputs(fmt::format("tilia {:.6f} {}\n", since.count(), text).c_str(), file_.get());
    std::fflush(file_.get());
  }

private:
  std::mutex mutex_;
  std::shared_ptr<std::FILE> file_;
  std::chrono::steady_clock::time_point begun_;
};

text_log& the_log() {
  static auto* const only = new text_log; // statements may run in static destructors
  return *only;
}

} // namespace

constinit std::atomic<log_state> state_of_log{log_state::unset};

bool opens_log() { return the_log().is_open(); }

void log_line(std::string_view text) { the_log().add(text); }

} // namespace detail

void set_log_file(const std::string& path) { detail::the_log().open(path); }

} // namespace tilia
