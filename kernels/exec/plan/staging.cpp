#include "exec/plan/staging.hpp"

#include "host/evaluate.hpp"
#include "ir/overlap.hpp"
#include "ir/tree.hpp"
#include "runtime/memory_limit.hpp"

#include <tilia/error.hpp>

#include <cstdint>
#include <functional>

namespace tilia::detail {

staging::staging(const device_profile* device, const view& destination, node& root)
    : device_(device), destination_(destination), users_destination_(destination) {
  if (destination.memory->exposed()) {
    const std::optional<view> borrowed = borrow(destination, true);
    scatters_ = !borrowed;
    destination_ = borrowed ? *borrowed : compact(destination);
  }
  for_each_access(root, [&](view& source, axes /*along*/) {
    if (!source.memory->exposed() || count_of(source.size) == 0)
      return;
    if (const std::optional<view> borrowed = borrow(source, false)) {
      source = *borrowed;
      return;
    }
    const view copy = compact(source);
    copy_on_host({source.memory->read_on_host(), source},
                 {copy.memory->write_on_host(old_values::discard), copy});
    source = copy;
  });
}

staging::~staging() {
  try {
    for (loan& lent : loans_)
      lent.memory.settle();
  } catch (const error&) { // only on the way out from an earlier failure: deliver() has waited
  }
}

void staging::deliver() {
  for (loan& lent : loans_)
    lent.memory.settle();
  if (!users_destination_.memory->exposed())
    return;
  try {
    const std::byte* const result = destination_.memory->read_on_host();
    if (scatters_)
      copy_on_host({result, destination_},
                   {users_destination_.memory->write_on_host(), users_destination_});
  } catch (error& failure) {
    failure.mark_midway(); // the device may have written in the user's own bytes
    throw;
  }
}

std::optional<view> staging::borrow(const view& exposed, bool written) {
  const std::size_t bytes = bytes_spanned(exposed).count;
  std::byte* const first = exposed.memory->write_on_host() + bytes_spanned(exposed).first;
  if (device_ != nullptr && !suits_device(first, bytes, exposed, written))
    return {};

  view result = exposed;
  result.offset -= region_of(exposed).first;
  for (loan& lent : loans_) {
    result.memory = &lent.memory;
    if (lent.first == first && lent.memory.bytes() == bytes && lent.type == exposed.type)
      return result;
    const bool meets = std::less<>()(lent.first, first + bytes) &&
                       std::less<>()(first, lent.first + lent.memory.bytes());
    if (meets && (device_ != nullptr ||
                  (&lent.memory == destination_.memory && overlaps_destination(exposed))))
      return {};
  }
  result.memory = &loans_.emplace_back(first, bytes, exposed.type, written).memory;
  return result;
}

bool staging::suits_device(const std::byte* first, std::size_t bytes, const view& exposed,
                           bool written) const {
  // A GPU's driver may work in a copy even of memory that it shares. Bringing that back would undo
  // other threads' writes in the gaps of a destination.
  if (!device_->shares_host_memory ||
      (written && device_->type != device_type::cpu && bytes != bytes_of(exposed)))
    return written ? bytes == bytes_of(exposed) : bytes <= bytes_of(exposed);
  // OpenCL aligns a complex number to its whole size, and C++ only to half of it.
  return reinterpret_cast<std::uintptr_t>(first) %
                 static_cast<std::size_t>(facts(exposed.type).bytes) ==
             0 &&
         bytes <= largest_buffer(*device_);
}

bool staging::overlaps_destination(const view& exposed) const {
  const index element = facts(exposed.type).bytes;
  const index apart = exposed.memory->exposed_bytes() - users_destination_.memory->exposed_bytes();
  view rebased = exposed;
  rebased.memory = users_destination_.memory;
  rebased.offset += apart / element;
  return apart % element != 0 || may_overlap(rebased, users_destination_);
}

view staging::compact(const view& like) {
  return dense_like(&copies_.emplace_back(bytes_of(like)), like, runs_along_rows(like));
}

} // namespace tilia::detail
