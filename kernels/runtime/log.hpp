// The log of builds, transfers and statements that TILIA_LOG asks for.
#pragma once

#include <atomic>
#include <string_view>

namespace tilia::detail {

enum class log_state { unset, closed, open };
extern constinit std::atomic<log_state> state_of_log;

/// Opens the log if TILIA_LOG asks for one, and says whether it is open.
bool opens_log();

/// Every statement asks this.
inline bool is_logging() { return state_of_log != log_state::closed && opens_log(); }

/// Adds a line, after the seconds since the log began.
void log_line(std::string_view text);

} // namespace tilia::detail
