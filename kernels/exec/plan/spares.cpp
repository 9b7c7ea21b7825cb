#include "ir/views.hpp"

#include <tilia/detail/spares.hpp>

#include <array>
#include <cstring>
#include <utility>

namespace tilia::detail {
namespace {

struct spare_list {
  static constexpr std::size_t room = 8;

  ~spare_list();

  std::array<std::shared_ptr<handle>, room> matrices;
  /// Where the next one goes. The last one in is the likeliest to be wanted.
  std::size_t next = 0;
};

/// It is null before the thread's first matrix, and again once the thread's objects are gone.
thread_local spare_list* spares = nullptr;
thread_local bool has_had_spares = false;

spare_list::~spare_list() { spares = nullptr; }

} // namespace

std::shared_ptr<handle> exposed_matrix(element_type type, std::size_t rows, std::size_t columns,
                                       layout order, old_values zeros) {
  spare_list* const list = spares;
  const extent size{static_cast<index>(rows), static_cast<index>(columns)};
  for (std::size_t age = 1; list != nullptr && age <= spare_list::room; ++age) {
    const std::size_t place = (list->next - age) % spare_list::room;
    std::shared_ptr<handle>& spare = list->matrices[place];
    if (spare && spare->whole.size == size && spare->whole.type == type && spare->order == order) {
      if (zeros == old_values::keep)
        std::memset(spare->memory->exposed_bytes(), 0, spare->memory->bytes());
      list->next = age == 1 ? place : list->next;
      return std::move(spare);
    }
  }
  if (!std::exchange(has_had_spares, true)) {
    thread_local spare_list own;
    spares = &own;
  }
  return std::make_shared<handle>(allocate(type, rows, columns, order, storage_policy::exposed));
}

void keep_as_spare(std::shared_ptr<handle>& ended) noexcept {
  spare_list* const list = spares;
  if (list != nullptr && ended.use_count() == 1 && ended->memory.use_count() == 1 &&
      count_of(ended->whole.size) <= most_tiny_entries)
    list->matrices[list->next++ % spare_list::room].swap(ended);
}

} // namespace tilia::detail
