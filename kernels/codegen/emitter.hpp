#pragma once

#include "codegen/instruction.hpp"
#include "ir/step.hpp"
#include "ir/views.hpp"
#include "runtime/execution.hpp"

#include <utility>

namespace tilia::detail {

/// Turns element-wise expressions into OpenCL functions of (i, j). One pass over the nodes gives
/// their `instruction`s and the kernel's arguments. Sizes, strides and scalars are arguments, so a
/// program depends only on structure, types, and which strides are 0 or 1.
///
/// A kernel ends its parameter list with PARAMETERS, and passes ARGUMENTS on to these functions.
/// If they are BATCHED, it first says which matrix of the batch it is at, with SET_MEMBER(number).
///
/// Each function `f` returns an `f_t`. `f_ahead(i, j)` calls PREFETCH on all that it will use. For
/// a CPU, `f_lanes(i, j, inputs..., out)` computes LANES neighbours in a row, from and to arrays.
/// It calls the vector forms of the built-in functions, which compilers do not find by themselves.
/// `f_some(count, i, j, ...)` is the same, but reads memory for only the first `count`.
class emitter { // NOLINT(bugprone-exception-escape): moving a small list may allocate
public:
  /// Nodes whose values the kernel supplies, as further arguments after (i, j).
  using inputs = small_list<const node*, 4>;

  /// An expression as `type`, and where it is stored, if anywhere.
  struct value {
    const node* root;
    element_type type;
    const view* destination = nullptr;
    old_values old = old_values::keep;
  };

  using value_list = small_list<value, 4>;

  explicit emitter(const execution& run, index lanes = 1);

  /// Passes offsets and strides four to an argument from now on, since each argument adds to the
  /// time of a launch. It is for simple kernels: NVIDIA's assembler orders others' loads worse.
  void pack_coefficients() { packs_ = true; }

  /// Defines `name(i, j)`, the value of `root` as `type`. The name must be a literal. It has
  /// `number` after it, if one is given.
  void operand(const char* name, const node& root, element_type type, const inputs& given = {},
               std::uint8_t number = unnumbered);

  /// Defines a function of several values, of which `name_value(values, k)` picks one.
  /// `name_put(i, j, values)` stores those that have a destination. Each sees what those before it
  /// store.
  void operands(const char* name, const value_list& values, const inputs& given = {},
                std::uint8_t number = unnumbered);

  /// Defines the values of a step, `result(i, j, reads, given...)`, and `put(i, j, value)`, which
  /// stores one. The loads are a function of their own, `reads_t read(i, j)`, so that a GPU can
  /// start many before it waits.
  void store(const value_list& values, const inputs& given);
  void store(step work, const inputs& given);
  void store(output work) { store(step(work), {work.core}); }

  /// From now on a node's entry is read by the kernel's own `macro(i, j)`, as if it were a load.
  /// `macro_AHEAD(i, j)` prefetches it. The name must be a literal.
  void read_by(const char* macro, const node& n) { read_by_macro_ = {&n, macro}; }

  /// Defines MODULUS, and MODULAR(f), the function of modular.cl that suits it.
  void modulus(std::uint64_t p);

  /// Passes a kernel's own sizes, packed as the strides are. It declares them by SIZE_PARAMETERS,
  /// and has them as the `long4` SIZES.
  void pass_sizes(kernel_call& call, extent whole, extent part) const;

  /// Adds the functions and their arguments to a call, after the kernel's own arguments.
  void add_to(kernel_call& call) const;

private:
  struct bound_view {
    view source;
    form_parameters address;
    parameter_id pointer;
  };

  void add_output(const value& next, const inputs& given);
  void end_function(opcode code, const char* name, std::uint8_t number, const inputs& given);
  void add_value(const node& n, const inputs& given);
  void set_modulus(instruction& of, std::uint64_t p);
  bound_view bind(const view& source, old_values old);
  form_parameters bind(const affine_form& form, const view& over);
  parameter_id parameter(opcode kind, element_type type, kernel_call::argument argument);
  parameter_id coefficient(index number);

  const execution* run_;
  small_list<instruction, 24> instructions_;
  small_list<index, 32> coefficients_;
  small_list<kernel_call::argument, 12> arguments_;
  small_list<bound_view, 6> views_;
  small_list<std::pair<std::uint64_t, parameter_id>, 2> moduli_;
  /// The destination of each output of the present function, or null.
  small_list<const view*, 4> outputs_;
  small_list<kernel_call::write, 4> written_;
  std::pair<const node*, const char*> read_by_macro_{};
  std::size_t bytes_ = 0;
  bool packs_ = false;
  bool is_batched_ = false;
};

/// Whether a CPU spends so much of its time on the ends of such rows that they are worth a program
/// which takes them as masked vectors.
inline bool has_short_rows(extent size) {
  return size.columns <= 512 && size.rows >= 128 && count_of(size) >= 1 << 15;
}

/// Tells a kernel the type that it works in: `element`; `number`, the type of its arithmetic;
/// BITS, an unsigned integer as wide as that; PARTS, the numbers in an element; and whether they
/// are FLOATING.
void define_numbers(kernel_call& call, element_type type);

/// The same for a kernel that has no emitter, which also gets the functions of complex numbers.
void define_arithmetic(kernel_call& call, const device_profile& device, element_type type);

} // namespace tilia::detail
