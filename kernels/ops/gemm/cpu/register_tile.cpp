#include "ops/gemm/cpu/register_tile.hpp"

#include "runtime/rounding.hpp"

#include <algorithm>

namespace tilia::detail {
namespace {

#ifdef __aarch64__
constexpr bool narrow_registers_are_many = true;
#else
constexpr bool narrow_registers_are_many = false;
#endif

} // namespace

register_tile usual_register_tile(std::size_t vector_bytes, element_type number) {
  const index number_bytes = facts(number).bytes;
  const index bytes = std::clamp<index>(static_cast<index>(vector_bytes), 16, 64);
  // The sums take 24 of 32 registers, or 12 of 16.
  const index vectors = bytes == 64 || narrow_registers_are_many ? 4 : 2;
  // With no fused multiply and add, each product takes one more.
  const index rows = vectors == 2 && number == element_type::two_digits ? 5 : 6;
  return {bytes / number_bytes, rows, vectors, 384, (bytes == 64 ? 1536 : 512) / number_bytes};
}

std::optional<register_tile> register_tile_from(const tuning& parameters, std::size_t vector_bytes,
                                                element_type number) {
  const auto within = [&](const char* name, index least, index most) {
    const auto found = parameters.find(name);
    return found != parameters.end() && found->second >= least && found->second <= most
               ? found->second
               : 0;
  };
  const register_tile t{usual_register_tile(vector_bytes, number).width, within("rows", 1, 16),
                        within("vectors", 2, 8), within("depth", 16, 1024),
                        within("strip", 4, 4096)};
  if (t.rows * t.vectors * t.depth * t.strip == 0 || t.depth % 16 != 0 ||
      t.strip % t.columns() != 0)
    return {};
  return t;
}

std::vector<tuning> register_tiles_to_try(std::size_t vector_bytes, element_type number) {
  const register_tile usual = usual_register_tile(vector_bytes, number);
  const index sums = usual.rows * usual.vectors;
  std::vector<tuning> all;
  for (const index vectors : {2, 3, 4})
    for (const index depth : {128, 256, 384, 512})
      for (const index strip : {usual.strip / 2, usual.strip, usual.strip * 2})
        all.push_back({{"rows", sums / vectors},
                       {"vectors", vectors},
                       {"depth", depth},
                       {"strip", rounded_up(strip, usual.width * vectors)}});
  return all;
}

} // namespace tilia::detail
