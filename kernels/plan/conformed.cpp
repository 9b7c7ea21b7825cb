#include "plan/conformed.hpp"

#include "formula/modular.hpp"
#include "formula/residues.hpp"
#include "formula/tree.hpp"

namespace tilia::detail {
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
