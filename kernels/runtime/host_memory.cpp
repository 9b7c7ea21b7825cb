#include "runtime/host_memory.hpp"

#include <tilia/error.hpp>

#include <fmt/core.h>
#include <sys/mman.h>

#include <new>

namespace tilia::detail {

std::shared_ptr<std::byte> allocate_on_host(std::size_t bytes) {
  constexpr std::size_t huge_page = std::size_t{2} << 20;
  const bool large = bytes >= 2 * huge_page;
  const std::align_val_t alignment{large ? huge_page : 128};
  void* const memory = ::operator new(bytes, alignment, std::nothrow);
  if (memory == nullptr)
    throw memory_error(fmt::format("the host cannot allocate {} bytes", bytes));
#ifdef MADV_HUGEPAGE
  // A walk down a column touches a new page with every entry. Advice may be declined.
  if (large)
    ::madvise(memory, bytes, MADV_HUGEPAGE);
#endif
  return {static_cast<std::byte*>(memory),
          [alignment](std::byte* block) { ::operator delete(block, alignment); }};
}

} // namespace tilia::detail
