#pragma once

#include "ir/step.hpp"
#include "runtime/execution.hpp"

#include <string>
#include <string_view>
#include <utility>
#include <vector>

namespace tilia::detail {

/// Turns element-wise expressions into OpenCL functions of (i, j). Sizes, strides and scalars are
/// arguments, so the text depends only on structure, types, and which strides are 0 or 1.
///
/// A kernel ends its parameter list with PARAMETERS, and passes ARGUMENTS on to these functions.
/// If they are BATCHED, it first says which matrix of the batch it is at, with SET_MEMBER(number).
///
/// For a CPU, each function `f` has a twin `f_lanes(i, j, inputs..., out)` that computes LANES
/// neighbours in a row, from and to arrays. It calls the vector forms of the built-in functions,
/// which compilers do not find by themselves. It also has `f_ahead`.
class emitter {
public:
  /// Nodes whose values the kernel supplies, as further arguments after (i, j).
  using inputs = std::vector<const node*>;

  explicit emitter(const execution& run, index lanes = 1);

  /// Defines `name(i, j)`, the value of `root` as `type`.
  void operand(std::string_view name, const node& root, element_type type,
               const inputs& given = {});

  /// Defines `result_t` as `type`, and `put(i, j, value)`, which stores one.
  void target(const view& destination, element_type type);

  /// Defines those for a step, and its value, `result(i, j, reads, given...)`. The loads are a
  /// function of their own, `reads_t read(i, j)`, so that a GPU can start many before it waits.
  void store(const step& work, const inputs& given);
  void store(const step& work) { store(work, {work.core}); }

  /// Defines `name_ahead(i, j)`, which calls PREFETCH on all that `name(i, j)` will use.
  void ahead(std::string_view name, const node& root, const inputs& given,
             const view* written = nullptr);

  /// Defines MODULUS, and MODULAR(f), the function of modular.cl that suits it.
  void modulus(std::uint64_t p);

  /// Adds the functions and their arguments to a call, after the kernel's own arguments.
  void add_to(kernel_call& call) const;

private:
  struct bound_view {
    view source;
    std::string element; // the index of entry (i, j)
    std::string pointer;
  };

  /// One function, as it is being written.
  struct body {
    const inputs& given;
    bool in_lanes;
    std::string statements;
    /// If not null, loads are taken from the fields of `reads`, and listed here.
    std::vector<const node*>* reads;
  };

  void define(std::string_view name, const node& root, element_type type, body code);
  std::string prefetch_of(const view& source);
  std::string value(const node& n, body& code);
  std::string apply(const node& n, body& code);
  std::string assign(const type_facts& type, std::string_view text, body& code);
  std::string leaf(const node& n);
  std::string modulus_name(std::uint64_t p);
  const bound_view& bind(const view& source, old_values old);
  std::string parameter(std::string_view type, const kernel_call::argument& argument);
  std::string parameter(index number);
  std::string index_text(const affine_form& form, const view& over);
  void note_use(element_type type);

  const execution* run_;
  storage* written_ = nullptr;
  index lanes_;
  text<1024> functions_;
  text<512> parameter_list_;
  text<256> argument_list_;
  std::vector<kernel_call::argument> arguments_;
  std::vector<bound_view> views_;
  std::vector<std::pair<const node*, std::string>> constants_;
  std::vector<std::pair<std::uint64_t, std::string>> moduli_;
  std::size_t bytes_ = 0;
  int variables_ = 0;
  bool complex_floats_ = false;
  bool complex_doubles_ = false;
  bool short_floats_ = false;
  bool integer_functions_ = false;
  bool is_batched_ = false;
  bool stores_ = false;
};

/// Tells a kernel the type that it works in: `element`; `number`, the type of its arithmetic;
/// BITS, an unsigned integer as wide as that; PARTS, the numbers in an element; and whether they
/// are FLOATING.
void define_numbers(kernel_call& call, element_type type);

} // namespace tilia::detail
