#pragma once

#include "runtime/kernel_call.hpp"

#include <array>
#include <memory>
#include <mutex>

namespace tilia::detail {

/// A statement as all that decides its launch, and the things that only become its arguments.
struct statement_outline {
  small_list<index, 64> structure;
  /// The destination's is first.
  small_list<storage*, 8> storages;
  small_list<const constant*, 8> constants;
  /// Whether the destination's storage must hold its old values beforehand.
  old_values old{};
};

/// The launches of one device's recent statements. In a loop, a small statement would otherwise
/// spend a quarter of its time in being planned again.
class replay_table {
public:
  enum class outcome {
    launched,
    unknown,
    /// Unknown, but it has been asked for before, so its launch is worth keeping.
    repeated
  };

  /// Launches what a statement of the same structure did.
  outcome replay(const execution& run, const statement_outline& statement);

  /// Keeps a statement's only launch, unless that has some buffer or constant of another origin.
  void keep(const statement_outline& statement, const kernel_call& call);

private:
  /// Argument `position` is the statement's storage or constant `number`.
  struct patch {
    std::size_t position;
    std::size_t number;
    bool is_buffer;
  };

  struct entry {
    std::mutex mutex;
    key_hash structure{};
    std::unique_ptr<kernel_call> call;
    small_list<patch, 8> patches;
  };

  entry& entry_for(const key_hash& structure) {
    return entries_[structure.first % entries_.size()];
  }

  std::array<entry, 256> entries_;
};

} // namespace tilia::detail
