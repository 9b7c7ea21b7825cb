#pragma once

#include <tilia/settings.hpp>

#include <filesystem>
#include <random>
#include <string>

namespace tests {

/// An empty folder that goes with all that is in it.
class temporary_folder {
public:
  temporary_folder() { std::filesystem::create_directory(path_); }
  temporary_folder(const temporary_folder&) = delete;
  temporary_folder& operator=(const temporary_folder&) = delete;
  ~temporary_folder() {
    std::error_code failure;
    std::filesystem::remove_all(path_, failure);
  }

  std::filesystem::path operator/(const char* name) const { return path_ / name; }

private:
  std::filesystem::path path_ = std::filesystem::temp_directory_path() /
                                ("tilia-test-" + std::to_string(std::random_device()()));
};

/// An empty cache directory for the length of a test.
class own_cache {
public:
  own_cache() { tilia::set_cache_directory(folder_ / "cache"); }
  own_cache(const own_cache&) = delete;
  own_cache& operator=(const own_cache&) = delete;
  ~own_cache() { tilia::set_cache_directory(previous_); }

private:
  std::string previous_ = tilia::cache_directory();
  temporary_folder folder_;
};

} // namespace tests
