#pragma once

#include "runtime/kernel_call.hpp"

#include <memory>
#include <optional>
#include <vector>

namespace tilia::detail {

/// The things of a statement that only become its kernels' arguments.
struct statement_arguments {
  /// The destination's is first.
  small_list<storage*, 8> storages;
  /// If there are none, all constants keep their values.
  small_list<const constant*, 8> constants;
  /// Whether the destination's storage must hold its old values beforehand.
  old_values old = old_values::keep;
};

/// A record of launches, which can be queued again with no planning. It keeps no buffer: a replay
/// takes new workspace, and brings each storage to the device.
class launch_list {
public:
  /// These record. The statement's arguments are those that a replay may exchange for others.
  void add(const kernel_call& call, const statement_arguments& statement);
  void add_workspace(const std::shared_ptr<const buffer>& memory, index bytes);
  /// Says that the launches alone would not repeat the work.
  void spoil() { is_spoilt_ = true; }

  /// False, with nothing queued, if the list is spoilt or one of its storages is gone.
  bool replay(execution& run, const statement_arguments& statement = {});

private:
  enum class source : unsigned char { statement, constant, workspace, other };

  struct place {
    source kind;
    std::size_t number;
  };

  struct launch {
    kernel_call call;
    /// Positions among the arguments, and what goes there.
    small_list<std::pair<std::size_t, place>, 8> patches;
    small_list<place, 2> written;
  };

  struct workspace {
    std::weak_ptr<const buffer> recorded;
    index bytes;
  };

  place place_of(storage& memory, const statement_arguments& statement);
  std::optional<place> place_of(const kernel_call::argument& argument,
                                const statement_arguments& statement);

  std::vector<launch> launches_;
  std::vector<workspace> workspaces_;
  std::vector<std::weak_ptr<storage>> others_;
  bool is_spoilt_ = false;
};

} // namespace tilia::detail
