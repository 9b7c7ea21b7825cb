#include "host/evaluate.hpp"
#include "ir/modular.hpp"
#include "ir/overlap.hpp"
#include "ir/tree.hpp"

#include <tilia/detail/handle.hpp>
#include <tilia/error.hpp>

#include <fmt/core.h>

#include <algorithm>

namespace tilia::detail {
namespace {

// Far beyond any memory, and small enough that no arithmetic on offsets overflows.
constexpr double most_bytes = 0x1p56;

/// Exposed storage with its bytes beside it, so that both take one allocation.
template <std::size_t Room> class storage_with_room : public storage {
public:
  explicit storage_with_room(std::size_t bytes)
      : storage(reinterpret_cast<std::byte*>(&room_), bytes, ownership::exposed) {
    std::fill_n(room_.begin(), bytes, std::byte());
  }

private:
  alignas(16) std::array<std::byte, Room> room_;
};

template <std::size_t Room = 64> std::shared_ptr<storage> tiny_storage(std::size_t bytes) {
  if constexpr (Room < most_tiny_entries * sizeof(constant))
    if (bytes > Room)
      return tiny_storage<4 * Room>(bytes);
  return std::make_shared<storage_with_room<Room>>(bytes);
}

std::shared_ptr<storage> storage_of(const view& whole, storage_policy policy) {
  if (policy != storage_policy::exposed)
    return std::make_shared<storage>(bytes_of(whole));
  if (count_of(whole.size) <= most_tiny_entries)
    return tiny_storage(bytes_of(whole));
  return std::make_shared<storage>(bytes_of(whole), ownership::exposable);
}

} // namespace

extent checked_size(element_type type, std::size_t rows, std::size_t columns) {
  const auto at_least_one = [](std::size_t size) {
    return std::max(static_cast<double>(size), 1.);
  };
  if (at_least_one(rows) * at_least_one(columns) * static_cast<double>(facts(type).bytes) >
      most_bytes)
    throw memory_error(fmt::format("a {}x{} matrix of {}-byte elements is too large to address",
                                   rows, columns, facts(type).bytes));
  return {static_cast<index>(rows), static_cast<index>(columns)};
}

handle allocate(element_type type, std::size_t rows, std::size_t columns, layout order,
                storage_policy policy) {
  if (type == element_type::residue && rows != 0 && columns != 0)
    known_modulus(0);
  view whole =
      dense_view(nullptr, type, checked_size(type, rows, columns), order == layout::row_major);
  auto memory = storage_of(whole, policy);
  whole.memory = memory.get();
  return {std::move(memory), whole, order, {}, policy};
}

handle allocate(modulus p, std::size_t rows, std::size_t columns, layout order) {
  handle made = allocate(storage_for(p.value()), rows, columns, order);
  made.modulus = p.value();
  return made;
}

handle allocate_as(const handle& other, std::size_t rows, std::size_t columns) {
  if (other.policy == storage_policy::fixed)
    throw shape_error(
        fmt::format("a {}x{} view cannot become {}x{}; only a whole matrix takes a new size",
                    other.whole.size.rows, other.whole.size.columns, rows, columns));
  handle made = allocate(other.whole.type, rows, columns, other.order, other.policy);
  made.home = other.home;
  made.modulus = other.modulus;
  return made;
}

void resize(handle& matrix, std::size_t rows, std::size_t columns, old_values old) {
  const extent size = checked_size(matrix.whole.type, rows, columns);
  if (size == matrix.whole.size && old == old_values::keep)
    return;
  if (size == matrix.whole.size && !is_free(matrix)) {
    node zeros = constant_node(element_type::int32, size, {});
    assign(matrix, zeros);
    return;
  }
  handle resized = allocate_as(matrix, rows, columns);
  if (old == old_values::keep) {
    const window common{{std::min(size.rows, matrix.whole.size.rows),
                         std::min(size.columns, matrix.whole.size.columns)},
                        {}};
    const view from = sliced(matrix.whole, common);
    const view to = sliced(resized.whole, common);
    // The entries stay where they are: a matrix that grows in a loop is usually filled on the host.
    if (node kept = load_of(matrix, from); !from.memory->was_written_on_host())
      assign(resized, to, kept);
    else if (count_of(common.size) != 0)
      copy_on_host({from.memory->read_on_host(), from}, {to.memory->write_on_host(), to});
  }
  matrix = std::move(resized);
}

void swap_entries(const handle& owner, const view& part, const handle& other_owner,
                  const view& other_part) {
  if (part.size != other_part.size)
    throw shape_error(fmt::format(
        "swap: one is {}x{} and the other is {}x{}; a view keeps its size", part.size.rows,
        part.size.columns, other_part.size.rows, other_part.size.columns));
  check_writable("swap", part);
  check_writable("swap", other_part);
  // In the other's type, so that whatever the last assignment could refuse is refused first.
  handle old = allocate(other_part.type, extent{}, runs_along_rows(part));
  old.modulus = other_owner.modulus;
  node own = load_of(owner, part);
  assign(old, own);
  node other = load_of(other_owner, other_part);
  assign(owner, part, other);
  node kept = load_of(old, old.whole);
  assign(other_owner, other_part, kept);
}

handle expose(const user_matrix& matrix) {
  view whole{nullptr, matrix.type,       checked_size(matrix.type, matrix.rows, matrix.columns),
             0,       matrix.row_stride, matrix.column_stride};
  const bool empty = count_of(whole.size) == 0;
  const auto reach = [](index count, index stride) {
    return static_cast<double>(count - 1) * std::abs(static_cast<double>(stride));
  };
  if (!empty && matrix.first == nullptr)
    throw shape_error(fmt::format("wrap: a {}x{} matrix cannot begin at a null pointer",
                                  matrix.rows, matrix.columns));
  if (!empty &&
      reach(whole.size.rows, whole.row_stride) + reach(whole.size.columns, whole.column_stride) >
          most_bytes)
    throw shape_error(fmt::format("wrap: the strides {} and {} reach beyond all memory",
                                  matrix.row_stride, matrix.column_stride));
  const region span = empty ? region{0, -1} : region_of(whole);
  const index bytes = facts(matrix.type).bytes;
  // Whether it may be written is settled by the type of the view that holds this handle.
  auto* const first = const_cast<std::byte*>(static_cast<const std::byte*>(matrix.first));
  auto memory = std::make_shared<storage>(
      first + span.first * bytes, static_cast<std::size_t>((span.last - span.first + 1) * bytes),
      ownership::exposed);
  whole.memory = memory.get();
  whole.offset = -span.first;
  return {std::move(memory), whole, layout::row_major, {}, storage_policy::fixed};
}

residue read_residue(const handle& matrix, index position) {
  std::uint64_t value = 0;
  with_unsigned(matrix.whole.type,
                [&](auto zero) { value = matrix.memory->element<decltype(zero)>(position); });
  return reduced_residue(value, matrix.modulus);
}

void write_residue(const handle& matrix, index position, residue value) {
  common_modulus("=", matrix.modulus, modulus_or_zero(value));
  with_unsigned(matrix.whole.type, [&](auto zero) {
    matrix.memory->set_element(position, static_cast<decltype(zero)>(value.value()));
  });
}

} // namespace tilia::detail
