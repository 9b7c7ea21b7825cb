#include <tilia/settings.hpp>

namespace tilia {
namespace {

thread_local settings thread_settings;

} // namespace

const settings& current_settings() { return thread_settings; }

scoped_settings::scoped_settings(const settings& chosen) : previous_(thread_settings) {
  thread_settings = chosen;
}

scoped_settings::~scoped_settings() { thread_settings = previous_; }

} // namespace tilia
