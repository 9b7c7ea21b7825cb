// Working beside your own OpenCL code: its contexts, queues, buffers and kernels.
#pragma once

#include <tilia/detail/export.hpp>
#include <tilia/matrix.hpp>
#include <tilia/wrap.hpp>

#ifndef CL_TARGET_OPENCL_VERSION
#define CL_TARGET_OPENCL_VERSION 120
#endif
#include <CL/cl.h>

#include <cstddef>
#include <memory>
#include <optional>
#include <string>
#include <type_traits>
#include <vector>

namespace tilia {

/// The OpenCL objects behind a device. They last at least as long as the `device` does.
TILIA_API cl_device_id native_device(device where);
TILIA_API cl_context native_context(device where);
TILIA_API cl_command_queue native_queue(device where);

/// Throws an error that names an OpenCL status, unless it is success.
TILIA_API void check_status(cl_int status);

/// A device that works in your context, and in your in-order queue if you give one. Both are
/// retained, until no `device` refers to them and another context is adopted.
TILIA_API device adopt_device(cl_context context, cl_device_id id,
                              cl_command_queue queue = nullptr);

namespace detail {

TILIA_API cl_mem expose_buffer(const handle& matrix);

/// `first` is a null pointer; `offset` counts elements.
TILIA_API handle adopt_buffer(cl_mem memory, device where, const user_matrix& shape,
                              std::size_t offset);

} // namespace detail

/// The buffer that holds a container's entries, with no padding. From now on that buffer is the
/// truth: it stays on its device until the size changes, and each element access is a transfer.
template <class E, int Rank> cl_mem native_buffer(const expression<E, Rank>& container) {
  return detail::expose_buffer(container().owner());
}

/// Your buffer as an operand or a destination, with strides and an offset that count elements. It
/// must belong to the context of `where`, and is retained.
template <class T>
auto wrap(cl_mem memory, device where, std::size_t rows, std::size_t columns,
          std::ptrdiff_t row_stride, std::ptrdiff_t column_stride, std::size_t offset = 0) {
  const detail::whole<T, 2> all(std::make_shared<detail::handle>(detail::adopt_buffer(
      memory, where, {nullptr, detail::type_of<T>(), rows, columns, row_stride, column_stride},
      offset)));
  return detail::part_of<2>(all, detail::everything{});
}

/// So many bytes of local memory, as an argument of a kernel.
struct local_memory {
  explicit local_memory(std::size_t size) : bytes(size) {}
  std::size_t bytes;
};

/// The work-items of a launch, in one to three dimensions. With no `local`, the driver chooses.
struct work_size {
  std::vector<std::size_t> global;
  std::vector<std::size_t> local = {};
};

namespace detail {

/// A matrix's buffer, or else so many bytes, or else so much local memory.
struct kernel_argument {
  std::shared_ptr<storage> memory;
  bool written;
  std::vector<std::byte> value;
  std::size_t local_bytes;
  /// That of the entries, or of a value that is a number.
  std::optional<element_type> type = {};
};

/// Throws `shape_error` unless a pointer to the storage of `owner` is one to these entries.
TILIA_API void check_is_array(const handle& owner, const view& entries);

template <class X> kernel_argument argument_of(X& x) {
  using type = std::remove_const_t<X>;
  if constexpr (is_stored<type>) {
    check_is_array(x.owner(), x.resolve());
    const bool written = !std::is_const_v<X> && !std::is_const_v<typename type::element>;
    return {x.owner().memory, written, {}, 0, x.resolve().type};
  } else if constexpr (std::is_same_v<type, local_memory>) {
    return {nullptr, false, {}, x.bytes};
  } else {
    static_assert(std::is_trivially_copyable_v<type> && !is_expression<type>,
                  "tilia: a kernel takes containers, plain values, cl_mem and local_memory");
    const auto* const bytes = reinterpret_cast<const std::byte*>(&x);
    // NOLINTNEXTLINE(bugprone-sizeof-expression): cl_mem is a pointer
    kernel_argument value{nullptr, false, {bytes, bytes + sizeof(type)}, 0};
    if constexpr (std::is_arithmetic_v<type> && is_element<type>)
      value.type = type_of<type>();
    return value;
  }
}

} // namespace detail

/// Your OpenCL C. It is built at once for this thread's device, and for others as it runs on them.
class TILIA_API program {
public:
  /// Throws `device_error`, with the build log, if it does not build.
  explicit program(std::string source, std::string options = {});
  /// One that you have built, in the context of `where`. It is retained, and runs only there.
  program(cl_program built, device where);
  /// The same, from a file of UTF-8 text.
  static program from_file(const std::string& path, std::string options = {});

  /// Queues a kernel on this thread's device, in order with Tilia's statements. A container stands
  /// for a pointer to its entries, and the kernel may write to those that are not const. Throws
  /// `shape_error` for a view that is no such array, and `device_error` for an argument of another
  /// type.
  template <class... Arguments>
  void launch(const std::string& kernel, const work_size& size, Arguments&&... arguments) const {
    launch_with(kernel, size, {detail::argument_of(arguments)...});
  }
  /// The same, for arguments that were gathered one at a time.
  void launch_with(const std::string& kernel, const work_size& size,
                   const std::vector<detail::kernel_argument>& arguments) const;

private:
  struct state;
  explicit program(state* made);
  std::shared_ptr<state> state_;
};

} // namespace tilia
