// ViennaCL's memory domains, and the raw bytes behind its objects.
#pragma once

#include <tilia/tilia.hpp>
#include <viennacl/tilia/ocl.hpp>

#include <cstddef>
#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <vector>

namespace viennacl {

using vcl_size_t = std::size_t;
using vcl_ptrdiff_t = std::ptrdiff_t;

/// What ViennaCL pads to. Tilia does not pad.
inline constexpr vcl_size_t dense_padding_size = 128;

/// Where entries are kept.
enum memory_types { MEMORY_NOT_INITIALIZED, MAIN_MEMORY, OPENCL_MEMORY, CUDA_MEMORY };

/// What is thrown for a fault of memory, and for a zero pivot.
using memory_exception = tilia::memory_error;
using zero_on_diagonal_exception = tilia::singular_error;

/// An entry of a `std::vector`. Throws `shape_error` if there is none.
template <class Entries> auto& subscript(Entries& all, vcl_size_t i) {
  if (i >= all.size())
    throw tilia::shape_error("there is no entry " + std::to_string(i) + " among " +
                             std::to_string(all.size()));
  return all[i];
}

namespace backend {

using tilia::finish; // NOLINT(misc-unused-using-decls)

// A program without this macro has no code for any domain but the host's.
#ifdef VIENNACL_WITH_OPENCL
inline memory_types usual_domain = OPENCL_MEMORY;
#else
inline memory_types usual_domain = MAIN_MEMORY;
#endif

/// The domain that objects report. It does not decide where they are computed.
inline memory_types default_memory_type() { return usual_domain; }
inline memory_types default_memory_type(memory_types domain) { return usual_domain = domain; }

} // namespace backend

/// Where an object is made. Tilia keeps entries on the host or the device as they are used.
class context {
public:
  context() = default;
  explicit context(memory_types domain) : domain_(domain) {
    if (domain == CUDA_MEMORY)
      throw tilia::device_error("ViennaCL's CUDA back end is left out; Tilia uses OpenCL");
  }
  context(const ocl::context& owner)
      : domain_(OPENCL_MEMORY), owner_(&owner), home_(owner.current_device().handle()) {}

  memory_types memory_type() const { return domain_; }
  const ocl::context& opencl_context() const {
    return owner_ != nullptr ? *owner_ : ocl::current_context();
  }
  std::optional<tilia::device> home() const { return home_; }
  tilia::device device() const { return home_ ? *home_ : tilia::current_device(); }

private:
  memory_types domain_ = backend::default_memory_type();
  const ocl::context* owner_ = nullptr;
  std::optional<tilia::device> home_;
};

namespace backend {

/// The storage of an object, or some of its own. Copies share it.
class mem_handle {
public:
  mem_handle() : owner_(tilia::detail::allocate(tilia::detail::element_type::uint8, {})) {}
  explicit mem_handle(tilia::detail::handle owner) : owner_(std::move(owner)) {}

  vcl_size_t raw_size() const { return memory()->bytes(); }
  memory_types get_active_handle_id() const {
    return memory()->exposed()             ? MAIN_MEMORY
           : memory()->exposed_on_device() ? OPENCL_MEMORY
                                           : default_memory_type();
  }

  /// Either of these keeps the entries in that place from now on, and so rules out the other.
  ocl::handle<cl_mem> opencl_handle() const { return {tilia::detail::expose_buffer(owner_)}; }
  std::shared_ptr<char> ram_handle() const {
    if (memory()->exposed_on_device())
      throw tilia::device_error(
          "you have the OpenCL buffer of these entries, so you cannot also have a "
          "pointer to them on the host; copy them into another vector or matrix");
    return {memory(), reinterpret_cast<char*>(memory()->expose())};
  }

  const std::shared_ptr<tilia::detail::storage>& memory() const { return owner_.memory; }

  /// Its first entries as a matrix. Throws `shape_error` if it has too few.
  template <class T>
  tilia::detail::handle entries(vcl_size_t rows, vcl_size_t columns, bool by_rows) const {
    namespace detail = tilia::detail;
    const detail::extent size = detail::checked_size(detail::type_of<T>(), rows, columns);
    detail::check_room(size, raw_size() / sizeof(T));
    const detail::view all{
        memory().get(),         detail::type_of<T>(), size, 0, by_rows ? size.columns : 1,
        by_rows ? 1 : size.rows};
    return {memory(), all, by_rows ? detail::layout::row_major : detail::layout::column_major,
            owner_.home, detail::storage_policy::fixed};
  }

  /// So many of its bytes, as a view.
  auto bytes(vcl_size_t first, vcl_size_t count) const {
    const tilia::detail::whole<std::uint8_t, 1> all(
        std::make_shared<tilia::detail::handle>(entries<std::uint8_t>(raw_size(), 1, false)));
    return tilia::subslice(all, first, 1, count);
  }

private:
  tilia::detail::handle owner_;
};

/// These move raw bytes, and have ended on return.
inline void memory_read(const mem_handle& from, vcl_size_t offset, vcl_size_t bytes, void* to,
                        bool /*async*/ = false) {
  tilia::copy(from.bytes(offset, bytes),
              tilia::strided_vector{static_cast<std::uint8_t*>(to), bytes});
}
inline void memory_write(const mem_handle& to, vcl_size_t offset, vcl_size_t bytes,
                         const void* from, bool /*async*/ = false) {
  tilia::copy(tilia::strided_vector{static_cast<const std::uint8_t*>(from), bytes},
              to.bytes(offset, bytes));
}
inline void memory_copy(const mem_handle& from, const mem_handle& to, vcl_size_t from_offset,
                        vcl_size_t to_offset, vcl_size_t bytes) {
  to.bytes(to_offset, bytes) = from.bytes(from_offset, bytes);
}

/// Gives a handle new storage, with the bytes at `host` or else zeros.
inline void memory_create(mem_handle& made, vcl_size_t bytes, const context& where,
                          const void* host = nullptr) {
  tilia::detail::handle owner = tilia::detail::allocate(tilia::detail::element_type::uint8, bytes,
                                                        1, tilia::detail::layout::column_major);
  owner.home = where.home();
  made = mem_handle(std::move(owner));
  if (host != nullptr)
    memory_write(made, 0, bytes, host);
}

/// A buffer on the host for those calls.
template <class T> class typesafe_host_array {
public:
  typesafe_host_array() = default;
  explicit typesafe_host_array(const mem_handle& /*like*/, vcl_size_t count = 0)
      : entries_(count) {}

  void resize(const mem_handle& /*like*/, vcl_size_t count) { entries_.assign(count, T()); }
  void* get() { return entries_.data(); }
  vcl_size_t size() const { return entries_.size(); }
  static vcl_size_t element_size() { return sizeof(T); }
  vcl_size_t raw_size() const { return size() * sizeof(T); }
  T operator[](vcl_size_t i) const { return subscript(entries_, i); }
  template <class U> void set(vcl_size_t i, U value) {
    subscript(entries_, i) = static_cast<T>(value);
  }

private:
  std::vector<T> entries_;
};

} // namespace backend

namespace linalg::host_based::detail {

/// The storage of an object, which stays on the host from now on.
template <class T> T* extract_raw_pointer(const backend::mem_handle& memory) {
  return reinterpret_cast<T*>(memory.ram_handle().get());
}
template <class T, class Object> T* extract_raw_pointer(const Object& object) {
  return extract_raw_pointer<T>(object.handle());
}

} // namespace linalg::host_based::detail

} // namespace viennacl
