#include "ops/reduce/folds.hpp"

#include "ops/reduce/reduce.hpp"

#include <string>

namespace tilia::detail {

emitter::value entry_value(const output& work) {
  if (work.core == nullptr)
    return {work.root, work.root->values.type, &work.destination, work.old};
  return {&work.core->left(),
          work.core->modulus != 0 ? element_type::uint64 : work.core->operand_type};
}

void add_folds(kernel_call& call, step work) {
  call.include("ops/reduce/fold.cl");
  std::string numbers;
  for (index number = -1; const output& next : work) {
    number += next.trails ? 0 : 1;
    if (next.core == nullptr)
      continue;
    numbers += joined("f(", number, ") ");
    define_numbers(call.define("FOLD", number), entry_value(next).type);
    static_cast<const reduction*>(next.core->op->core)->add_fold(call, *next.core);
    call.include("ops/reduce/fold_end.cl");
  }
  call.define("EACH_FOLD(f)", numbers);
}

} // namespace tilia::detail
