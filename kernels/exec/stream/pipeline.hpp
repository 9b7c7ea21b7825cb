#pragma once

#include "exec/stream/shape.hpp"
#include "host/evaluate.hpp"
#include "ops/scratch.hpp"

#include <deque>
#include <functional>
#include <variant>

namespace tilia::detail {

/// A step whose matrices have all been brought to the host.
struct step_on_host {
  explicit step_on_host(const output& given);

  output work;
  std::vector<input> inputs;
  std::vector<const std::byte*> input_bytes;
  std::byte* destination_bytes;
};

/// Some of the depth of one block.
struct job {
  window block;
  index first;
  index depth;
};

/// Runs jobs on one device. `start` uploads and queues a job; `complete` waits for it, and brings
/// the block home if it was the block's last. Where there are two buffers for each matrix, the next
/// job may be started before the last is completed, so that transfers overlap with its work.
class pipeline {
public:
  /// Takes buffers for boxes of up to `largest`.
  pipeline(execution& run, const step_on_host& whole, const box& largest);

  /// A job that has been started.
  struct started {
    job part;
    std::function<void()> wait;
    const scratch_matrix* result; // null unless it is the block's last
  };

  /// Gives what did not fit, if the job could not be queued.
  std::variant<started, memory_error> start(const job& part);
  void complete(const started& done) const;

private:
  /// The buffers that take turns to hold the parts of one matrix.
  struct slot {
    std::deque<scratch_matrix> buffers;
    std::size_t turn = 0;
    view held; // what the present one has a copy of

    const scratch_matrix& present() const { return buffers[turn]; }
    void advance() { turn = (turn + 1) % buffers.size(); }
  };

  view upload(slot& into, host_view<const std::byte> part, bool along_rows);

  execution* run_;
  const step_on_host* whole_;
  std::deque<slot> inputs_;
  slot results_;
  std::optional<scratch_matrix> partial_;
};

} // namespace tilia::detail
