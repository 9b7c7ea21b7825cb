#include "runtime/host_memory.hpp"

#include <tilia/error.hpp>

#include <fmt/core.h>
#include <sys/mman.h>

#include <cstdlib>

namespace tilia::detail {

std::shared_ptr<std::byte> allocate_on_host(std::size_t bytes) {
  constexpr std::size_t huge_page = std::size_t{2} << 20;
  const bool large = bytes >= 2 * huge_page;
  const std::size_t alignment = large ? huge_page : 128;
  std::size_t room = bytes + alignment;
  // A large block comes zeroed from the system, and its pages cost nothing until they are written.
  void* memory = std::calloc(room, 1);
  if (memory == nullptr && release_idle_buffers())
    memory = std::calloc(room, 1);
  if (memory == nullptr)
    throw memory_error(fmt::format("the host cannot allocate {} bytes", bytes));
  const std::shared_ptr<void> block(memory, std::free);
  std::align(alignment, bytes, memory, room);
#ifdef MADV_HUGEPAGE
  // A walk down a column touches a new page with every entry. Advice may be declined.
  if (large)
    ::madvise(memory, bytes, MADV_HUGEPAGE);
#endif
  return {block, static_cast<std::byte*>(memory)};
}

} // namespace tilia::detail
