#include "runtime/kernel_call.hpp"

#include <xxhash.h>

#include <cstring>
#include <utility>

namespace tilia::detail {

namespace {

/// In a key, a zero byte is followed by this and then by the part. All else is source as it stands.
struct generated_part {
  kernel_call::writer expand;
  std::size_t bytes;
};

} // namespace

key_hash hash_of(std::string_view key) {
  const XXH128_hash_t hash = XXH3_128bits(key.data(), key.size());
  return {hash.low64, hash.high64};
}

std::string included_file(std::string_view path) {
  return joined("// ", path, "\n", kernel_file(path));
}

kernel_call::kernel_call(std::string name) : name_(std::move(name)) {
  define("KERNEL_NAME", name_).include("runtime/prelude.cl");
}

kernel_call& kernel_call::include(std::string_view path) { return generate(included_file, path); }

kernel_call& kernel_call::generate(writer expand, std::string_view part) {
  const generated_part header{expand, part.size()};
  key_.append("\0", std::string_view(reinterpret_cast<const char*>(&header), sizeof header), part);
  return *this;
}

kernel_call& kernel_call::append(std::string_view code) {
  key_.append(code);
  return *this;
}

kernel_call& kernel_call::build_with(std::string_view options) {
  options_ = options;
  return append("// ").append(options).append("\n");
}

std::string kernel_call::source() const {
  std::string whole;
  std::string_view rest = key();
  for (std::size_t mark = 0; (mark = rest.find('\0')) != std::string_view::npos;) {
    generated_part header{};
    std::memcpy(&header, rest.data() + mark + 1, sizeof header);
    whole.append(rest.substr(0, mark))
        .append(header.expand(rest.substr(mark + 1 + sizeof header, header.bytes)));
    rest.remove_prefix(mark + 1 + sizeof header + header.bytes);
  }
  return whole.append(rest);
}

} // namespace tilia::detail
