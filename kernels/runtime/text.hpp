#pragma once

#include <fmt/format.h>

#include <algorithm>
#include <string>
#include <string_view>
#include <type_traits>

namespace tilia::detail {

/// Text that is put together for every launch, and so has its room in place.
template <std::size_t Room> class text {
public:
  text() = default;
  text(const text& other) { copy(other.view()); }
  text& operator=(const text&) = delete;
  ~text() = default;

  template <class... Pieces> void append(const Pieces&... pieces) { (add(pieces), ...); }

  std::string_view view() const { return {characters_.data(), characters_.size()}; }

private:
  template <class Piece> void add(const Piece& piece) {
    if constexpr (std::is_array_v<Piece>) { // a literal, whose length the compiler then knows
      copy({piece, sizeof piece - 1});
    } else if constexpr (std::is_integral_v<Piece>) {
      const fmt::format_int digits(piece);
      copy({digits.data(), digits.size()});
    } else {
      copy(piece);
    }
  }

  [[gnu::always_inline]] void copy(std::string_view piece) {
    const std::size_t before = characters_.size();
    characters_.resize(before + piece.size());
    std::copy(piece.begin(), piece.end(), characters_.data() + before);
  }

  fmt::basic_memory_buffer<char, Room> characters_;
};

/// Strings and integers, one after another.
template <class... Pieces> std::string joined(const Pieces&... pieces) {
  text<128> whole;
  whole.append(pieces...);
  return std::string(whole.view());
}

} // namespace tilia::detail
