#include "runtime/program_cache.hpp"

#include "runtime/environment.hpp"

#include <tilia/settings.hpp>

#include <fmt/core.h>
#include <sys/stat.h>
#include <unistd.h>
#include <xxhash.h>

#include <filesystem>
#include <fstream>
#include <map>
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

constexpr std::uintmax_t most_bytes = std::uintmax_t{256} << 20;
constexpr std::string_view extension = ".program";

/// A program runs as the user who loads it, so one that anyone else could have written is not used.
bool is_private(const fs::path& path) {
  struct stat facts {};
  return ::stat(path.c_str(), &facts) == 0 && facts.st_uid == ::geteuid() &&
         (facts.st_mode & (S_IWGRP | S_IWOTH)) == 0;
}

/// Removes the programs, and drafts of them, that were used least recently. Other files stay.
void prune(const fs::path& directory) {
  std::multimap<fs::file_time_type, fs::directory_entry, std::greater<>> programs;
  std::error_code failure;
  for (fs::directory_iterator next(directory, failure), end; next != end; next.increment(failure))
    if (next->path().filename().string().find(extension) == 32) // after the hash
      programs.emplace(next->last_write_time(failure), *next);
  std::uintmax_t total = 0;
  for (const auto& [time, entry] : programs) {
    const std::uintmax_t size = entry.file_size(failure);
    total += failure ? 0 : size;
    if (total > most_bytes)
      fs::remove(entry, failure);
  }
}

/// An entry is this checksum and then the binary. Drivers crash on a damaged binary.
XXH64_hash_t checksum(const std::string& key, const program_binary& binary) {
  return XXH3_64bits_withSeed(binary.data(), binary.size(), XXH3_64bits(key.data(), key.size()));
}

} // namespace

std::string cache_key(std::string_view identity, std::string_view options,
                      std::string_view source) {
  const std::string all = fmt::format("{1}{0}{2}{0}{3}", '\0', identity, options, source);
  const XXH128_hash_t hash = XXH3_128bits(all.data(), all.size());
  return fmt::format("{:016x}{:016x}{}", hash.high64, hash.low64, extension);
}

std::optional<program_binary> load_program(const std::string& key) {
  const fs::path directory = cache_directory();
  std::error_code failure;
  const std::uintmax_t size = fs::file_size(directory / key, failure);
  XXH64_hash_t expected = 0;
  if (directory.empty() || failure || size <= sizeof expected || size > most_bytes ||
      !is_private(directory / key))
    return {};
  fs::last_write_time(directory / key, fs::file_time_type::clock::now(), failure); // for `prune`
  program_binary binary(size - sizeof expected);
  std::ifstream file(directory / key, std::ios::binary);
  file.read(reinterpret_cast<char*>(&expected), sizeof expected);
  file.read(reinterpret_cast<char*>(binary.data()), static_cast<std::streamsize>(binary.size()));
  if (!file || checksum(key, binary) != expected)
    return {};
  return binary;
}

bool publish(const std::string& name, std::string_view contents) {
  const fs::path directory = cache_directory();
  if (directory.empty())
    return false;
  std::error_code failure;
  if (fs::create_directories(directory, failure))
    fs::permissions(directory, fs::perms::owner_all, failure);
  const fs::path draft = directory / fmt::format("{}.{:08x}", name, std::random_device()());
  std::ofstream file(draft, std::ios::binary);
  fs::permissions(draft, fs::perms::owner_read | fs::perms::owner_write, failure);
  const bool written = !(file << contents << std::flush).fail();
  if (written)
    fs::rename(draft, directory / name, failure);
  const bool published = written && !failure;
  fs::remove(draft, failure);
  return published;
}

void save_program(const std::string& key, const program_binary& binary) {
  const XXH64_hash_t sum = checksum(key, binary);
  if (publish(key, std::string(reinterpret_cast<const char*>(&sum), sizeof sum)
                       .append(binary.begin(), binary.end())))
    prune(cache_directory());
}

} // namespace detail
} // namespace tilia
