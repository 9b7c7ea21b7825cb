#include "elementwise/elementwise.hpp"

#include "formula/emitter.hpp"
#include "gemm/tune.hpp"
#include "runtime/rounding.hpp"

#include <fmt/core.h>

#include <algorithm>

namespace tilia::detail {
namespace {

/// The largest subtrees whose matrices all run down the columns. The kernel computes them in that
/// direction and turns them in a tile, so that every access is along memory.
class crossed_parts {
public:
  explicit crossed_parts(const node& root) {
    if (std::min(root.values.size.rows, root.values.size.columns) < 8)
      return;
    walk(root, [&](const node& n) {
      const bool crossed = has_load(n, false) && !has_load(n, true);
      if (crossed && bytes_ + bytes_of_one(n) <= 32) {
        bytes_ += bytes_of_one(n);
        parts_.push_back(&n);
      }
      return !crossed;
    });
  }

  const emitter::inputs& parts() const { return parts_; }
  /// For one entry of all of them.
  index bytes() const { return bytes_; }

  /// Defines `crossed_N(i, j)` for each, and gives the body of EACH_CROSSED(f), which is f(N,
  /// type).
  std::string emit(emitter& functions) const {
    std::string list;
    for (std::size_t part = 0; part < parts_.size(); ++part) {
      const element_type type = parts_[part]->values.type;
      functions.operand(fmt::format("crossed_{}", part), *parts_[part], type);
      list += fmt::format("f({}, {}) ", part, facts(type).name);
    }
    return list;
  }

private:
  static bool has_load(const node& root, bool along_rows) {
    return any_node(root, [&](const node& n) {
      return n.op == operation::load && !repeats(n.values) &&
             runs_along_rows(n.values) == along_rows;
    });
  }
  static index bytes_of_one(const node& n) {
    return std::max<index>(4, facts(n.values.type).bytes);
  }

  emitter::inputs parts_;
  index bytes_ = 0;
};

/// The largest power of two, up to `most`, with which a square of `bytes` entries fits in `room`.
index side_within(index room, index bytes, index most) {
  while (most * (most + 1) * bytes > room)
    most /= 2;
  return most;
}

struct geometry {
  extent tile;
  index threads;
};

geometry on_cpu(extent size, const crossed_parts& crossed, kernel_call& call) {
  constexpr index entries = 1 << 15;
  const index side = side_within(tune("ROOM", 300) << 10, crossed.bytes(), 256);
  const index columns = std::min(size.columns, crossed.bytes() != 0 ? side : entries);
  call.define("SIDE", side);
  return {{crossed.bytes() != 0 ? side : entries / columns, columns}, 1};
}

geometry on_gpu(const device_profile& device, extent size, const crossed_parts& crossed,
                kernel_call& call) {
  const index threads = streaming_threads(device);
  // Several groups must fit in a multiprocessor.
  const index side = side_within(static_cast<index>(device.limits.local_memory) * 3 / 4,
                                 crossed.bytes(), threads / 4);
  const index entries = crossed.bytes() != 0 ? side * side : threads * tune("EE", 8);
  index columns = crossed.bytes() != 0 ? side : entries;
  // Whole tiles are the fast ones, so a tile is narrow enough for nearly all to be whole.
  while (crossed.bytes() == 0 && columns > 1 && entries / columns * 2 <= size.rows &&
         size.columns % columns * 16 > size.columns &&
         (columns > 32 || columns / 2 >= size.columns))
    columns /= 2;
  call.define("THREADS", threads).define("EACH", entries / threads).define("SIDE", side);
  return {{entries / columns, columns}, threads};
}

} // namespace

void assign_elementwise(context& device, step work) {
  if (!runs_along_rows(work.destination))
    transpose(work);
  if (has_one_line(work.destination) && has_one_line(*work.root)) {
    const window line = as_one_line(work.destination.size);
    work.destination = selected(work.destination, line);
    select(*work.root, line);
  }
  const extent size = work.destination.size;
  const bool cpu = device.profile().type == device_type::cpu;
  const crossed_parts crossed(*work.root);
  emitter functions(device, cpu ? 16 : 1);
  functions.store(work, crossed.parts());

  kernel_call call("elementwise");
  call.define("EACH_CROSSED(f)", crossed.emit(functions))
      .define("CROSSED", crossed.bytes() != 0 ? 1 : 0);
  const auto [tile, threads] =
      cpu ? on_cpu(size, crossed, call) : on_gpu(device.profile(), size, crossed, call);
  functions.add_to(call.pass(size.rows).pass(size.columns).pass(tile.rows).pass(tile.columns));
  device.launch(call.include(cpu ? "elementwise/cpu.cl" : "elementwise/gpu.cl"),
                {parts_in(size.rows, tile.rows) * parts_in(size.columns, tile.columns), threads});
}

} // namespace tilia::detail
