#include "runtime/program_cache.hpp"

#include "runtime/cache_folder.hpp"

#include <tilia/settings.hpp>

#include <fmt/core.h>
#include <xxhash.h>

#include <cstring>
#include <filesystem>
#include <map>

namespace tilia::detail {
namespace {

namespace fs = std::filesystem;

constexpr std::uintmax_t most_bytes = std::uintmax_t{256} << 20;
constexpr std::string_view extension = ".program";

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
  const std::optional<std::string> entry = read_private(key, most_bytes);
  XXH64_hash_t expected = 0;
  if (!entry || entry->size() <= sizeof expected)
    return {};
  std::error_code failure;
  fs::last_write_time(directory / key, fs::file_time_type::clock::now(), failure); // for `prune`
  std::memcpy(&expected, entry->data(), sizeof expected);
  program_binary binary(entry->begin() + sizeof expected, entry->end());
  if (checksum(key, binary) != expected)
    return {};
  return binary;
}

void save_program(const std::string& key, const program_binary& binary) {
  const XXH64_hash_t sum = checksum(key, binary);
  if (publish(key, std::string(reinterpret_cast<const char*>(&sum), sizeof sum)
                       .append(binary.begin(), binary.end())))
    prune(cache_directory());
}

} // namespace tilia::detail
