// The parameters of blocked.cl that are fixed when it is built.
#pragma once

#include "ir/types.hpp"

#include <tilia/tuning.hpp>

#include <optional>
#include <vector>

namespace tilia::detail {

struct register_tile {
  index width; // numbers in a vector
  index rows;
  index vectors; // in a row
  index depth;   // of a packed panel: one of A stays in the first cache
  index strip;   // columns of B that are packed at once: they stay in the second

  index columns() const { return width * vectors; }
};

register_tile usual_register_tile(std::size_t vector_bytes, element_type number);

/// The register tile that some parameters name, if they are complete and make a kernel.
std::optional<register_tile> register_tile_from(const tuning& parameters, std::size_t vector_bytes,
                                                element_type number);

std::vector<tuning> register_tiles_to_try(std::size_t vector_bytes, element_type number);

} // namespace tilia::detail
