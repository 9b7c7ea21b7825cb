#include "plan/conformed.hpp"

#include "formula/modular.hpp"
#include "formula/residues.hpp"
#include "formula/tree.hpp"

#include <tilia/error.hpp>

#include <fmt/core.h>

#include <limits>

namespace tilia::detail {
namespace {

/// Up to this, a type holds every whole number exactly.
std::uint64_t largest_whole(element_type type) {
  return with_type(type, [](auto tag) -> std::uint64_t {
    using T = real_t<typename decltype(tag)::type>;
    if constexpr (std::is_integral_v<T>)
      return std::numeric_limits<T>::max();
    else if constexpr (is_short_float<T>)
      return std::is_same_v<T, half> ? 2048 : 256;
    else
      return std::uint64_t{1} << std::numeric_limits<T>::digits;
  });
}

void check_range(element_type type, const node& value) {
  if (lacks_modulus(value) && count_of(value.values.size) != 0)
    known_modulus(0);
  if (value.modulus != 0 && value.modulus - 1 > largest_whole(type))
    throw modulus_error(fmt::format("=: residues modulo {} do not fit entries that hold whole "
                                    "numbers up to {}; use a wider type",
                                    value.modulus, largest_whole(type)));
}

} // namespace

conformed::conformed(const handle& destination, node& value) : root_(&value) {
  if (!holds_residues(destination)) {
    check_range(destination.whole.type, value);
    return;
  }
  modulus_ = common_modulus("=", destination.modulus, value.modulus);
  if (value.modulus != 0 || count_of(value.values.size) == 0)
    return;
  known_modulus(modulus_);
  if (is_integer(value.values.type)) {
    converted_ = combined(operation::convert, {{}, {}, modulus_}, value);
    root_ = &converted_;
  } else {
    reduce_reals(value);
  }
}

// On the host, which must see every entry before it can go on, and needs no double of the device.
void conformed::reduce_reals(node& value) {
  handle computed;
  view source = value.values;
  if (value.op != operation::load) {
    computed = allocate(source.type, 0, 0, layout::row_major);
    assign(computed, value);
    source = computed.whole;
  }
  reduced_ = allocate(tilia::modulus(modulus_), static_cast<std::size_t>(source.size.rows),
                      static_cast<std::size_t>(source.size.columns), layout::row_major);
  reduce_on_host({source.memory->read_on_host(), source}, modulus_,
                 reduced_.memory->write_on_host(old_values::discard), reduced_.whole.type);
  converted_ = load_of(reduced_, reduced_.whole);
  root_ = &converted_;
}

} // namespace tilia::detail
