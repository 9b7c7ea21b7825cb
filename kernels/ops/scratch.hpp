#pragma once

#include "ir/tree.hpp"
#include "runtime/execution.hpp"

namespace tilia::detail {

/// A matrix of workspace on a device, whose entries are unspecified until a kernel there writes
/// them.
class scratch_matrix {
public:
  scratch_matrix(execution& run, element_type type, extent size, bool along_rows = true)
      : entries_(dense_view(&memory_, type, size, along_rows)), memory_(bytes_of(entries_)),
        buffer_(run.counted(memory_.bring_to(run, old_values::discard), memory_.bytes())) {
    memory_.written_on(run.device());
  }

  const view& entries() const { return entries_; }
  const buffer& memory() const { return *buffer_; }

private:
  view entries_;
  storage memory_;
  std::shared_ptr<const buffer> buffer_;
};

} // namespace tilia::detail
