// The matrix is padded to 2^k equal leaves, so that all the merges of a level are one launch of
// each kernel, and one batch of products.
#include "solvers/spectral/tridiagonal.hpp"

#include "ir/batches.hpp"
#include "ir/vectors.hpp"
#include "ops/sparse/task_kernels.hpp"
#include "runtime/thread_pool.hpp"
#include "solvers/spectral/on_host.hpp"

#include <cmath>
#include <numeric>
#include <span>

namespace tilia::detail {
namespace {

constexpr index largest_leaf = 32;
/// The diagonal of the padding is above every eigenvalue, so its pairs come last.
constexpr double padding_value = 16;

/// The arrays of tridiagonal.cl, for all the merges of a level.
class deflation {
public:
  deflation(std::size_t order, std::size_t size)
      : counts(2 * order / size), poles(order), weights(order), rows(order), planes(2 * order),
        rotations(2 * order), size_(size) {}

  /// Sets aside the pairs that a weight changes by less than the tolerance. Of two close poles, a
  /// rotation leaves one with no weight.
  void add(std::size_t base, std::span<double> d, std::span<double> z, double tolerance) {
    std::vector<std::size_t> order(size_);
    std::ranges::iota(order, 0);
    std::ranges::inplace_merge(order, order.begin() + std::ssize(order) / 2, {},
                               [&](std::size_t i) { return d[i]; });
    const double length = std::sqrt(std::inner_product(z.begin(), z.end(), z.begin(), 0.));
    std::size_t kept = base;
    std::size_t deflated = base + size_;
    std::size_t turns = base;
    const auto put = [&](std::size_t place, std::size_t i) {
      poles[place] = d[i];
      weights[place] = z[i];
      rows[place] = static_cast<std::int32_t>(i);
    };
    for (const std::size_t i : order) {
      if (std::abs(z[i]) * length <= tolerance) {
        put(--deflated, i);
        continue;
      }
      if (kept != base) {
        const auto last = static_cast<std::size_t>(rows[kept - 1]);
        const double both = std::hypot(z[last], z[i]);
        const double cosine = z[i] / both;
        const double sine = -z[last] / both;
        if (const double gap = d[i] - d[last]; std::abs(gap * cosine * sine) <= tolerance) {
          d[last] += gap * sine * sine;
          d[i] -= gap * sine * sine;
          z[i] = both;
          planes[2 * turns] = rows[--kept];
          planes[2 * turns + 1] = static_cast<std::int32_t>(i);
          rotations[2 * turns] = cosine;
          rotations[2 * turns++ + 1] = sine;
          put(--deflated, last);
        }
      }
      put(kept++, i);
    }
    counts[2 * base / size_] = static_cast<std::int32_t>(kept - base);
    counts[2 * base / size_ + 1] = static_cast<std::int32_t>(turns - base);
  }

  std::vector<std::int32_t> counts;
  std::vector<double> poles, weights;
  std::vector<std::int32_t> rows, planes;
  std::vector<double> rotations;

private:
  std::size_t size_;
};

class divide_and_conquer {
public:
  divide_and_conquer(execution& run, tridiagonal t, element_type type)
      : run_(&run), type_(type), t_(std::move(t)), size_(std::ssize(t_.diagonal)) {
    for (order_ = 1; size_ > largest_leaf; order_ *= 2)
      size_ = parts_in(size_, 2);
    order_ *= size_;
    t_.diagonal.resize(static_cast<std::size_t>(order_), padding_value);
    t_.beside.resize(t_.diagonal.size());
    solve_leaves();
  }

  tridiagonal_pairs merged(const milestones& watched) {
    for (; size_ < order_; size_ *= 2) {
      watched.reach(std::pow(static_cast<double>(size_) / static_cast<double>(order_), 2));
      multiply_by(merge_level());
    }
    return {t_.diagonal, vectors_};
  }

private:
  /// Each link between leaves is taken out as a matrix of rank one.
  void solve_leaves() {
    const auto size = static_cast<std::size_t>(size_);
    const std::size_t leaves = t_.diagonal.size() / size;
    for (std::size_t i = size; i < t_.diagonal.size(); i += size) {
      t_.diagonal[i - 1] -= t_.beside[i - 1];
      t_.diagonal[i] -= t_.beside[i - 1];
    }
    std::vector<double> entries(t_.diagonal.size() * size);
    const std::size_t threads = threads_for(leaves / 16);
    thread_pool().run(threads, [&](std::size_t thread) {
      for (std::size_t first = thread * size; first < t_.diagonal.size(); first += threads * size)
        diagonalize_on_host(std::span(t_.diagonal).subspan(first, size),
                            std::span(t_.beside).subspan(first), &entries[first * size]);
    });
    vectors_ = stored_column(type_, entries);
    vectors_.whole = dense_view(vectors_.memory.get(), type_, {order_, size_}, true);
  }

  /// The weights are the two rows of the vectors that meet at each link, and they are neighbours in
  /// memory.
  deflation deflated() {
    const extent rows{order_ / size_ / 2, 2 * size_};
    const handle met = computed(
        *run_, view{vectors_.memory.get(), type_, rows, (size_ - 1) * size_, 2 * size_ * size_, 1},
        layout::row_major);
    std::vector<double> z =
        real_entries(*run_, dense_view(met.memory.get(), type_, {order_, 1}, true));
    const auto size = static_cast<std::size_t>(2 * size_);
    deflation made(z.size(), size);
    for (std::size_t base = 0; base < z.size(); base += size) {
      const std::span weights = std::span(z).subspan(base, size);
      for (double& weight : weights)
        weight *= std::sqrt(t_.beside[base + size / 2 - 1]);
      made.add(base, std::span(t_.diagonal).subspan(base, size), weights, 2 * epsilon_of(type_));
    }
    return made;
  }

  /// Finds the eigenvalues of blocks of twice the size, and gives the factors that make their
  /// vectors.
  handle merge_level() {
    const element_type wide = run_->profile().limits.has_double ? element_type::float64 : type_;
    const task_kernels kernels(*run_, {"solvers/spectral/tridiagonal.cl"}, wide);
    const index size = 2 * size_;
    const deflation parts = deflated();
    const array counts = stored_copy(parts.counts);
    const array poles = stored_column(wide, parts.poles).memory;
    const array weights = stored_column(wide, parts.weights).memory;
    const array origins = new_array<std::int32_t>(order_);
    const handle shifts = allocate(wide, {order_, 1});
    const array corrected = allocate(wide, {order_, 1}).memory;
    kernels.launch("find_root", order_, size, counts, poles, weights, overwritten{origins},
                   overwritten{shifts.memory});
    const std::vector<std::int32_t> places = sort_roots(
        parts.poles, entries_in<std::int32_t>(origins), real_entries(*run_, shifts.whole));
    kernels.launch("correct_weight", order_, size, counts, poles, weights, origins, shifts.memory,
                   overwritten{corrected});
    handle factors = allocate(type_, {order_, size});
    kernels.launch("fill_vector", order_, size, counts, poles, corrected, origins, shifts.memory,
                   stored_copy(parts.rows), stored_copy(places), stored_copy(parts.planes),
                   stored_column(wide, parts.rotations).memory, index{wide != type_},
                   updated{factors.memory});
    return factors;
  }

  /// Puts each block's roots on the diagonal in order, and gives the place that each came from.
  std::vector<std::int32_t> sort_roots(const std::vector<double>& poles,
                                       const std::int32_t* origins, std::vector<double> roots) {
    const auto size = static_cast<std::size_t>(2 * size_);
    std::vector<std::int32_t> places(roots.size());
    for (std::size_t base = 0; base < roots.size(); base += size) {
      for (std::size_t i = base; i < base + size; ++i)
        roots[i] += poles[base + static_cast<std::size_t>(origins[i])];
      const auto root_at = [&](std::int32_t place) {
        return roots[base + static_cast<std::size_t>(place)];
      };
      const std::span block = std::span(places).subspan(base, size);
      std::ranges::iota(block, 0);
      std::ranges::stable_sort(block, {}, root_at);
      std::ranges::transform(block, &t_.diagonal[base], root_at);
    }
    return places;
  }

  /// Each old block meets its half of the rows of the factors. Large products are faster one by
  /// one.
  void multiply_by(const handle& factors) {
    const handle next = allocate(type_, factors.whole.size);
    const index count = order_ / size_;
    const std::array stacks{split_rows(next.whole, count), split_rows(vectors_.whole, count),
                            split_rows(factors.whole, count)};
    if (size_ < 512 && !run_->on_cpu())
      assign(*run_, stacks[0], prod(stacks[1], stacks[2]));
    else
      for (index k = 0; k < count; ++k)
        assign(*run_, member_of(stacks[0], k),
               prod(member_of(stacks[1], k), member_of(stacks[2], k)));
    vectors_ = next;
  }

  execution* run_;
  element_type type_;
  /// Its diagonal becomes the eigenvalues of the blocks.
  tridiagonal t_;
  /// That of a block, and that of the padded matrix.
  index size_, order_ = 0;
  /// Those of each block, one below another.
  handle vectors_;
};

/// The twin of the kernel `bisect`, for so many values at once that the divisions overlap.
template <class T> void bisect_on_host(const tridiagonal& t, std::span<double> values) {
  constexpr std::size_t lanes = 256 / sizeof(T);
  constexpr T least = 0x1p-100F;
  const auto bisect_from = [&](std::size_t first) {
    std::array<T, lanes> middles{};
    for (int bit = 0; bit < std::numeric_limits<T>::digits + 2; ++bit)
      with_vectors([&] {
        const T reach = std::ldexp(T(2), -bit);
        std::array<T, lanes> pivots;
        pivots.fill(1);
        std::array<T, lanes> below{};
        for (std::size_t i = 0; i < values.size(); ++i) {
          const auto entry = static_cast<T>(t.diagonal[i]);
          const auto square = static_cast<T>(t.beside[i]);
          TILIA_IN_VECTORS
          for (std::size_t q = 0; q < lanes; ++q) {
            const T pivot = entry - middles[q] - square / pivots[q];
            pivots[q] = std::abs(pivot) < least ? -least : pivot;
            below[q] += pivot < least ? T(1) : T(0);
          }
        }
        for (std::size_t q = 0; q < lanes; ++q)
          middles[q] += below[q] > static_cast<T>(first + q) ? -reach : reach;
      });
    std::copy_n(middles.begin(), std::min(lanes, values.size() - first), &values[first]);
  };
  const std::size_t threads = threads_for(values.size() / 256);
  thread_pool().run(threads, [&](std::size_t thread) {
    for (std::size_t first = thread * lanes; first < values.size(); first += threads * lanes)
      bisect_from(first);
  });
}

} // namespace

std::vector<double> tridiagonal_values(execution& run, tridiagonal t, element_type type) {
  const index order = std::ssize(t.diagonal);
  t.beside.insert(t.beside.begin(), 0);
  for (double& entry : t.beside)
    entry *= entry;
  if (run.on_cpu() && run.options().settings.host_limit != 0) {
    std::vector<double> found(t.diagonal.size());
    (type == element_type::float32 ? bisect_on_host<float> : bisect_on_host<double>)(t, found);
    return found;
  }
  const handle values = allocate(type, {order, 1});
  task_kernels(run, {"solvers/spectral/tridiagonal.cl"}, type)
      .launch("bisect", order, stored_column(type, t.diagonal).memory,
              stored_column(type, t.beside).memory, order, overwritten{values.memory});
  return real_entries(run, values.whole);
}

tridiagonal_pairs tridiagonal_vectors(execution& run, tridiagonal t, element_type type,
                                      const milestones& watched) {
  const std::size_t order = t.diagonal.size();
  tridiagonal_pairs found = divide_and_conquer(run, std::move(t), type).merged(watched);
  found.values.resize(order);
  return found;
}

} // namespace tilia::detail
