#include "codegen/emitter.hpp"
#include "runtime/thread_pool.hpp"
#include "solvers/dense/host/columns.hpp"
#include "solvers/spectral/band.hpp"

#include <array>
#include <atomic>
#include <limits>

namespace tilia::detail {
namespace {

/// One step of a sweep, as in bulges.cl. `corner` is the first entry of its block on the diagonal.
template <class T> class chase_step {
public:
  static constexpr index width = sizeof(T) == 16 ? 16 : 32;
  using column = std::array<T, width>;

  explicit chase_step(T* corner) : corner_(corner) {}

  /// Takes the last step's reflector, and leaves this one's.
  void run(column& reflector, bool is_first) const {
    T* const u = reflector.data();
    if (!is_first) {
      column sums{};
      subtract_multiples(sums.data(), width, {at(-width), 2 * width - 1, width},
                         [&](index j) { return -u[j]; });
      for (index j = 0; j < width; ++j)
        subtract_multiple(at(j - width), width, sums.data(), conjugate(u[j]));
    }
    clear_column(at(is_first ? -1 : -width), u);
    for (index j = 1 - width; !is_first && j < 0; ++j)
      subtract_multiple(at(j), width, u, inner_product(u, at(j), width));
    reflect_diagonal(u);
  }

private:
  T* at(index j) const { return corner_ + j * (2 * width - 1); }

  static T inner_product(const T* x, const T* y, index length) {
    return sum_of_terms<T>(length, [&](index i) { return times(conjugate(x[i]), y[i]); });
  }

  static void clear_column(T* x, T* u) {
    using real = real_t<T>;
    constexpr auto negligible = static_cast<real>(sizeof(real) == 4 ? 0x1p-100 : 0x1p-300);
    const real square = std::real(inner_product(x, x, width));
    const real norm = std::sqrt(square);
    const real size = std::abs(x[0]);
    const T pivot = (size > negligible ? x[0] / size : T(1)) * norm;
    const real factor = square < negligible ? 0 : 1 / std::sqrt(square + size * norm);
    x[0] += pivot;
    for (index i = 0; i < width; ++i)
      u[i] = std::exchange(x[i], T()) * factor;
    x[0] = -pivot;
  }

  /// On a full copy, whose columns are whole vectors.
  void reflect_diagonal(const T* u) const {
    std::array<T, width * width> room;
    T* const full = room.data();
    for (index j = 0; j < width; ++j) {
      for (index i = j; i < width; ++i)
        full[i * width + j] = conjugate(full[j * width + i] = at(j)[i]);
      full[j * width + j] = std::real(at(j)[j]);
    }
    column sums{};
    T* const image = sums.data();
    subtract_multiples(image, width, {full, width, width}, [&](index j) { return -u[j]; });
    subtract_multiple(image, width, u, T(std::real(inner_product(u, image, width)) / 2));
    for (index j = 0; j < width; ++j) {
      subtract_multiple(full + j * width, width, u, conjugate(image[j]));
      subtract_multiple(full + j * width, width, image, conjugate(u[j]));
      std::copy_n(full + j * width + j, width - j, at(j) + j);
    }
  }

  T* corner_;
};

kernel_call call_for(const char* name, const execution& run, element_type type, index threads) {
  kernel_call call(name);
  define_arithmetic(call, run.profile(), type);
  call.define("WIDTH", band_width(type)).define("THREADS", threads).include("ops/arithmetic.cl");
  return call;
}

} // namespace

bulge_chase::bulge_chase(execution& run, const view& a, wanted parts)
    : run_(&run), order_(a.size.rows), width_(band_width(a.type)),
      steps_(parts_in(order_ - 1, width_)),
      band_(allocate(a.type, {2 * width_, order_ + 2 * width_}, false)) {
  if (parts == wanted::vectors)
    reflectors_ = allocate(a.type, {width_ * width_, steps_ * (steps_ + 1) / 2 + 1}, false);
  // The band is a view with another stride, but for its last columns, which would run off the
  // matrix.
  const index whole = std::max<index>(order_ - width_, 0);
  const extent end{order_ - whole, order_ - whole};
  assign(run, part(band_.whole, {0, width_ + 1}, {0, whole}),
         sliced(a, {{width_ + 1, whole}, {}, {1, 0}, {1, 1}}));
  assign(run,
         with_structure(sliced(band_.whole, {end, {0, whole}, {1, 0}, {-1, 1}}),
                        triangle_from(false, 0)),
         sliced(a, {end, {whole, whole}}));

  // Tests run the kernel on a CPU too, whose cores see one another's writes.
  if (orders_groups(run.profile()) || (run.on_cpu() && run.options().settings.host_limit == 0))
    chase_on_device();
  else
    with_solver_type(a.type, [&]<class T>(T /*zero*/) { chase_on_host<T>(); });
}

view bulge_chase::diagonal(index below) const {
  return transposed(part(band_.whole, {below, below + 1}, {0, order_ - below}));
}

void bulge_chase::chase_on_device() const {
  const handle progress = allocate(element_type::int32, {order_ + 1, 1});
  kernel_call call = call_for("chase_bulges", *run_, band_.whole.type, 8 * width_);
  call.define("FENCES", run_->on_cpu() ? 0 : 1).define("KEEPS", reflectors_.memory ? 1 : 0);
  for (const handle* written : {&band_, &reflectors_, &progress})
    if (written->memory)
      call.pass({*written->memory, *run_}).writes(*written->memory);
    else
      call.pass_null();
  const index groups = run_->on_cpu() ? 1 : std::min(steps_ / 2 + 2, 4 * run_->compute_units());
  run_->launch(call.pass(order_)
                   .pass(steps_)
                   .include("solvers/spectral/bulges.cl")
                   .over({groups, 8 * width_}));
}

// A thread draws a group of sweeps, and takes them down the band together, each a step behind the
// last. So the band passes from core to core only once for a group.
template <class T> void bulge_chase::chase_on_host() const {
  constexpr index group = 8;
  auto* const band = reinterpret_cast<T*>(band_.memory->write_on_host());
  auto* const kept =
      reflectors_.memory ? reinterpret_cast<T*>(reflectors_.memory->write_on_host()) : nullptr;
  const auto take_step = [&](index sweep, index step, chase_step<T>::column& u) {
    const index top = sweep + 1 + step * width_;
    if (step < 0 || top >= order_)
      return;
    with_vectors([&] { chase_step<T>(band + top * 2 * width_).run(u, step == 0); });
    const index block = sweep / width_;
    const index square = block * steps_ - block * (block - 1) / 2 + step;
    if (kept != nullptr)
      std::ranges::copy(u, kept + (square * width_ + sweep % width_) * width_);
  };

  const index groups = parts_in(order_ - 1, group);
  // The steps that the last sweep of each group has ended.
  std::vector<std::atomic<index>> ended(static_cast<std::size_t>(groups));
  std::atomic<index> drawn = 0;
  const auto chase_groups = [&](std::size_t /*thread*/) {
    for (index own = drawn++; own < groups; own = drawn++) {
      std::atomic<index>* const progress = ended.data() + own;
      std::array<typename chase_step<T>::column, group> reflectors{};
      for (index turn = 0; turn < parts_in(order_ - own * group, width_) + group; ++turn) {
        while (own != 0 && progress[-1] < turn + 2)
          std::this_thread::yield();
        for (index k = 0; k < group; ++k)
          take_step(own * group + k, turn - k, reflectors.data()[k]);
        *progress = turn - group + 2;
      }
      *progress = std::numeric_limits<index>::max();
    }
  };
  thread_pool().run(threads_for(static_cast<std::size_t>(steps_ / (2 * group))), chase_groups);
}

void bulge_chase::transform_back(const view& vectors, const milestones& watched) const {
  const bool cpu = run_->on_cpu();
  const index threads = cpu ? 1 : std::min<index>(streaming_threads(run_->profile()), 128);
  const index lanes = cpu ? 128 / facts(vectors.type).bytes : 1;
  kernel_call call = call_for("apply_bulge_reflectors", *run_, vectors.type, threads);
  if (run_->profile().compute_capability != 0)
    call.build_with("-DINLINE_PTX");
  call.define("LANES", lanes).include("solvers/spectral/bulges_back.cl");
  call.pass({*reflectors_.memory, *run_})
      .pass({*vectors.memory, *run_})
      .writes(*vectors.memory)
      .pass(order_)
      .pass(steps_);
  // So many blocks of reflectors stay in the cache.
  constexpr index blocks_each = 8;
  for (index end = steps_; end > 0; end -= blocks_each) {
    watched.reach(std::pow(1 - static_cast<double>(end) / static_cast<double>(steps_), 2));
    run_->launch(kernel_call(call)
                     .pass(std::max<index>(end - blocks_each, 0))
                     .pass(end)
                     .over({parts_in(order_, threads * lanes), threads}));
  }
}

} // namespace tilia::detail
