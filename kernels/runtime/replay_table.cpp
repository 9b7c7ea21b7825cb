#include "runtime/replay_table.hpp"

#include "runtime/execution.hpp"

#include <utility>

namespace tilia::detail {
namespace {

key_hash structure_hash(const statement_outline& statement) {
  return hash_of({reinterpret_cast<const char*>(statement.structure.data()),
                  statement.structure.size() * sizeof(index)});
}

} // namespace

replay_table::outcome replay_table::replay(execution& run, const statement_outline& statement) {
  const key_hash structure = structure_hash(statement);
  entry& known = entry_for(structure);
  const std::unique_lock lock(known.mutex, std::try_to_lock);
  if (!lock)
    return outcome::unknown;
  if (std::exchange(known.structure, structure) != structure) {
    known.launches = {};
    return outcome::unknown;
  }
  const std::shared_lock allocating(run.device().allocating());
  bool launched = false;
  if (shortfall_of([&] { launched = known.launches.replay(run, statement); }))
    return outcome::unknown;
  return launched ? outcome::launched : outcome::repeated;
}

void replay_table::keep(const statement_outline& statement, launch_list launches) {
  const key_hash structure = structure_hash(statement);
  entry& known = entry_for(structure);
  const std::scoped_lock lock(known.mutex);
  known.structure = structure;
  known.launches = std::move(launches);
}

void replay_table::clear() {
  for (entry& known : entries_) {
    const std::scoped_lock lock(known.mutex);
    known.launches = {};
  }
}

} // namespace tilia::detail
