// The files of `cache_directory()`, which many processes may share.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

namespace tilia::detail {

/// A file of up to so many bytes, unless anyone else could have written it.
std::optional<std::string> read_private(const std::string& name, std::uintmax_t most_bytes);

/// Writes a private file, so that no other process sees half of it. False if it cannot.
bool publish(const std::string& name, std::string_view contents);

/// Makes the folder if need be, and says whether files can be written in it.
bool can_publish();

} // namespace tilia::detail
