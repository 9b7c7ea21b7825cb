#pragma once

#include "runtime/launch_list.hpp"

#include <array>
#include <memory>
#include <mutex>

namespace tilia::detail {

/// A statement as all that decides its launches, and the things that only become their arguments.
struct statement_outline : statement_arguments {
  small_list<index, 64> structure;
};

/// The launches of one device's recent statements. In a loop, a small statement would otherwise
/// spend up to half of its time in being planned again.
class replay_table {
public:
  enum class outcome {
    launched,
    unknown,
    /// Unknown, but it has been asked for before, so its launches are worth keeping.
    repeated
  };

  /// Launches what a statement of the same structure did.
  outcome replay(execution& run, const statement_outline& statement);

  void keep(const statement_outline& statement, launch_list launches);

  /// For when statements would now be planned in another way.
  void clear();

private:
  struct entry {
    std::mutex mutex;
    key_hash structure{};
    launch_list launches;
  };

  entry& entry_for(const key_hash& structure) {
    return entries_[structure.first % entries_.size()];
  }

  std::array<entry, 256> entries_;
};

} // namespace tilia::detail
