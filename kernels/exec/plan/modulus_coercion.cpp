#include "exec/plan/modulus_coercion.hpp"

#include "exec/plan/assign.hpp"
#include "host/evaluate.hpp"
#include "ir/modular.hpp"
#include "ir/residues.hpp"
#include "ir/tree.hpp"

namespace tilia::detail {
modulus_coercion::modulus_coercion(const run_options& options, const handle& destination,
                                   node& value)
    : root_(&value) {
  if (destination.modulus == 0 && destination.whole.type != element_type::residue) {
    if (!is_integer(destination.whole.type))
      take_as_real(value);
    else if (facts(destination.whole.type).bytes == 8 && value.is(op::pow) &&
             is_integer(value.left().values.type) && is_integer(value.right().values.type) &&
             !is_integer(value.values.type)) // of narrower integers, which may still pass 2⁵³
      value.operand_type = value.values.type = element_type::int64;
    check_range(destination.whole.type, value);
    return;
  }
  modulus_ = common_modulus("=", destination.modulus, value.modulus);
  if (value.modulus != 0 || count_of(value.values.size) == 0)
    return;
  known_modulus(modulus_);
  if (is_integer(value.values.type)) {
    converted_ = combined(op::convert, {{}, modulus_}, {value});
    root_ = &converted_;
  } else {
    reduce_reals(options, value);
  }
}

// On the host, which must see every entry before it can go on, and needs no double of the device.
void modulus_coercion::reduce_reals(const run_options& options, node& value) {
  const handle readable = host_readable(options, value);
  const view& source = readable.whole;
  reduced_ = allocate(tilia::modulus(modulus_), source.size);
  reduce_on_host({source.memory->read_on_host(), source}, modulus_,
                 reduced_.memory->write_on_host(old_values::discard), reduced_.whole.type);
  converted_ = load_of(reduced_, reduced_.whole);
  root_ = &converted_;
}

} // namespace tilia::detail
