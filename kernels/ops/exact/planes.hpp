// The pack and the store of the exact engine: entries to planes of digits, and remainders to
// entries.
#pragma once

#include "ir/step.hpp"
#include "ops/scratch.hpp"

#include <cstdint>

namespace tilia::detail {

/// What encode.cl does to one operand.
struct plane_format {
  bool remainders;
  index planes;
  /// `four_digits` or `two_digits`.
  element_type word;
  /// The integer in which the entries are read.
  element_type entry;
  /// Whether this is the right operand, whose digits are signed and whose limbs are in reverse.
  bool right;
  std::uint64_t offset;
  std::uint64_t shift;
};

/// An operand of (row, depth) as planes, side by side along the depth.
class encoded_operand {
public:
  /// Queues the kernel.
  encoded_operand(execution& run, const node& operand, const plane_format& format);

  /// The words in each row of one plane.
  index words() const { return words_; }

  /// Some words of every row, counted over all the planes.
  view columns(index first, index count) const;

private:
  index words_;
  scratch_matrix planes_;
};

/// Queues a step whose core's remainders are in `planes`, one below another. Its destination runs
/// along its rows.
void decode(execution& run, const output& work, const scratch_matrix& planes);

} // namespace tilia::detail
