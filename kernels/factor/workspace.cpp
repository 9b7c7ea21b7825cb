#include "factor/workspace.hpp"

#include "plan/assign.hpp"
#include "plan/overlap.hpp"
#include "runtime/memory_limit.hpp"

#include <tilia/error.hpp>
#include <tilia/settings.hpp>

#include <fmt/core.h>

namespace tilia::detail {

namespace {

/// Whether a view's whole storage can come to the device with it. If not, the view is copied.
bool is_modest(const view& v) {
  const device_profile& device = current_device().context().profile();
  return v.memory->exposed_on_device() ||
         v.memory->bytes() <=
             std::max(bytes_of(v), std::min(largest_buffer(device), capacity_of(device) / 4));
}

} // namespace

operand_nodes::operand_nodes(const operand& a)
    : load_(load_of(a.entries)),
      conjugate_(combined(operation::conj, {a.entries.type, a.entries.type}, load_)),
      root_(a.conjugated && parts_of(a.entries.type) == 2 ? &conjugate_ : &load_) {}

working_target::working_target(const target& written, double work, const node* source)
    : written_(written), entries_(written.entries) {
  if (overlaps_itself(entries_))
    throw shape_error(fmt::format(
        "with strides {} and {}, entries of the {}x{} target are the same element",
        entries_.row_stride, entries_.column_stride, entries_.size.rows, entries_.size.columns));
  on_host_ = count_of(entries_.size) == 0 ||
             (work <= static_cast<double>(current_settings().host_limit) &&
              entries_.memory->on_host() && (source == nullptr || is_on_host(*source)));
  if (context* const keeper = entries_.memory->keeper())
    device_.emplace(device(*keeper));
  else if (written.owner->home)
    device_.emplace(*written.owner->home);
  if (on_host_)
    return;
  check_room(source);
  if (entries_.memory->exposed() || !is_modest(entries_)) {
    copy_ = allocate_like(entries_, entries_.size);
    node original = load_of(entries_);
    assign(copy_, original);
    entries_ = copy_.whole;
  }
}

/// Its kernels need whole matrices, and to run short half way would lose the one that is
/// overwritten.
void working_target::check_room(const node* source) const {
  const device_profile& device = current_device().context().profile();
  const std::size_t own = bytes_of(entries_);
  const std::size_t other =
      source != nullptr ? bytes_of({nullptr, entries_.type, source->values.size}) : 0;
  if (2 * (own + other) > capacity_of(device) || std::max(own, other) > largest_buffer(device))
    throw memory_error(fmt::format("a factorization or a solve cannot be cut into tiles. For {}x{} "
                                   "it needs {} bytes, and {} can hold {}, with {} in one piece",
                                   entries_.size.rows, entries_.size.columns, 2 * (own + other),
                                   device.name, capacity_of(device), largest_buffer(device)));
}

operand working_target::read(node& source) {
  const bool conjugated = source.op == operation::conj;
  const node& inner = conjugated ? *source.left : source;
  // Whether two pieces of the user's memory overlap is not worth finding out.
  const bool usable =
      inner.op == operation::load && inner.values.type == entries_.type &&
      !may_overlap(inner.values, entries_) && (on_host_ || is_modest(inner.values)) &&
      !(inner.values.memory->exposed() && (!on_host_ || entries_.memory->exposed()));
  if (usable)
    return {inner.values, conjugated};
  operand_copy_ = allocate(entries_.type, 0, 0,
                           runs_along_rows(source) ? layout::row_major : layout::column_major);
  assign(operand_copy_, source);
  return {operand_copy_.whole};
}

void working_target::deliver() {
  if (!copy_.memory)
    return;
  node result = load_of(entries_);
  assign(*written_.owner, written_.entries, result);
}

void subtract_product(const view& c, const operand& a, const operand& b,
                      const std::optional<view>& mask) {
  const signature types{c.type, c.type};
  operand_nodes left(a);
  operand_nodes right(b);
  node old = load_of(c);
  node product = combined(operation::product, types, left.root(), &right.root());
  node difference = combined(operation::subtract, types, old, &product);
  assign_on_device(c, difference, mask);
}

void copy_entries(const view& to, const view& from) {
  node source = load_of(from);
  assign_on_device(to, source);
}

handle allocate_like(const view& like, extent size) {
  return allocate(like.type, static_cast<std::size_t>(size.rows),
                  static_cast<std::size_t>(size.columns),
                  runs_along_rows(like) ? layout::row_major : layout::column_major);
}

in_place_kernel::in_place_kernel(const char* name, const view& matrix)
    : device_(&current_device().context()), matrix_(matrix), functions_(*device_), call_(name) {
  functions_.operand("entry", load_of(matrix), matrix.type);
  functions_.ahead("entry", load_of(matrix), {});
  functions_.target(matrix, matrix.type);
}

void in_place_kernel::launch(std::initializer_list<std::string_view> files, launch_size size) {
  functions_.add_to(call_);
  define_numbers(call_, matrix_.type);
  call_.define("THREADS", size.group_size).define("ALONG_ROWS", runs_along_rows(matrix_) ? 1 : 0);
  call_.include("factor/arithmetic.cl");
  for (const std::string_view file : files)
    call_.include(file);
  device_->launch(call_, size);
  device_->flush();
  matrix_.memory->written_on(*device_);
}

index block_side(const device_profile& device, element_type type) {
  const index bytes = facts(type).bytes;
  if (bytes == 16)
    return 16;
  return bytes == 4 && device.type != device_type::cpu && device.limits.local_memory >= 32768 ? 64
                                                                                              : 32;
}

} // namespace tilia::detail
