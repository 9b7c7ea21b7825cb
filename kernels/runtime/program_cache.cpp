#include "runtime/program_cache.hpp"

#include "runtime/environment.hpp"

#include <tilia/settings.hpp>

#include <fmt/core.h>
#include <xxhash.h>

#include <filesystem>
#include <fstream>
#include <random>

namespace tilia {
namespace {

namespace fs = std::filesystem;

using detail::variable;

std::string default_directory() {
  if (std::string chosen = variable("TILIA_CACHE_DIR"); !chosen.empty())
    return chosen;
  if (const fs::path base = variable("XDG_CACHE_HOME"); base.is_absolute())
    return base / "tilia";
  if (const fs::path home = variable("HOME"); home.is_absolute())
    return home / ".cache" / "tilia";
  return {};
}

detail::shared_text& location() {
  static auto* const only =
      new detail::shared_text(default_directory()); // statements may run in static destructors
  return *only;
}

} // namespace

std::string cache_directory() { return location().get(); }

void set_cache_directory(const std::string& path) { location().set(path); }

namespace detail {
namespace {

/// An entry is this checksum and then the binary. Drivers crash on a damaged binary.
XXH64_hash_t checksum(const std::string& key, const program_binary& binary) {
  return XXH3_64bits_withSeed(binary.data(), binary.size(), XXH3_64bits(key.data(), key.size()));
}

} // namespace

std::string cache_key(std::string_view identity, std::string_view options,
                      std::string_view source) {
  const std::string all = fmt::format("{1}{0}{2}{0}{3}", '\0', identity, options, source);
  const XXH128_hash_t hash = XXH3_128bits(all.data(), all.size());
  return fmt::format("{:016x}{:016x}.program", hash.high64, hash.low64);
}

std::optional<program_binary> load_program(const std::string& key) {
  const fs::path directory = cache_directory();
  std::error_code failure;
  const std::uintmax_t size = fs::file_size(directory / key, failure);
  XXH64_hash_t expected = 0;
  if (directory.empty() || failure || size <= sizeof expected)
    return {};
  program_binary binary(size - sizeof expected);
  std::ifstream file(directory / key, std::ios::binary);
  file.read(reinterpret_cast<char*>(&expected), sizeof expected);
  file.read(reinterpret_cast<char*>(binary.data()), static_cast<std::streamsize>(binary.size()));
  if (!file || checksum(key, binary) != expected)
    return {};
  return binary;
}

void save_program(const std::string& key, const program_binary& binary) {
  const fs::path directory = cache_directory();
  if (directory.empty())
    return;
  std::error_code failure;
  if (fs::create_directories(directory, failure))
    fs::permissions(directory, fs::perms::owner_all, failure);
  // Published by renaming, so that no other process sees half an entry.
  const fs::path draft = directory / fmt::format("{}.{:08x}", key, std::random_device()());
  const XXH64_hash_t sum = checksum(key, binary);
  std::ofstream file(draft, std::ios::binary);
  file.write(reinterpret_cast<const char*>(&sum), sizeof sum);
  file.write(reinterpret_cast<const char*>(binary.data()),
             static_cast<std::streamsize>(binary.size()));
  file.close();
  if (file)
    fs::rename(draft, directory / key, failure);
  fs::remove(draft, failure);
}

} // namespace detail
} // namespace tilia
