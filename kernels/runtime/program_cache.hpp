// Built programs on disk. The cache is only ever a short cut: what cannot be read is rebuilt, and
// what cannot be written is dropped.
#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace tilia::detail {

using program_binary = std::vector<unsigned char>;

/// The name of the entry for a source, built with these options by this device and driver.
std::string cache_key(std::string_view identity, std::string_view options, std::string_view source);

/// The entry, if it is there and whole.
std::optional<program_binary> load_program(const std::string& key);

void save_program(const std::string& key, const program_binary& binary);

} // namespace tilia::detail
