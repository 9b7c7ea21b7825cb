// Questions about types and objects, ViennaCL's or another library's.
#pragma once

#include <viennacl/tilia/containers.hpp>

#include <type_traits>
#include <utility>
#include <vector>

namespace viennacl {

/// The base of sparse and structured matrices. Each has `copy_from`, `copy_to` and `times`.
struct special_matrix {};
template <class M>
inline constexpr bool is_special = std::is_base_of_v<special_matrix, std::decay_t<M>>;

/// A member that is read as `tag.name()` and set as `tag.name(value)`.
template <class T> class setting {
public:
  explicit setting(T value = T()) : value_(value) {}
  T operator()() const { return value_; }
  void operator()(T value) { value_ = value; }

private:
  T value_;
};

/// Whether a layout, or a matrix, runs along its rows.
template <class Layout> struct is_row_major : std::is_same<Layout, row_major> {};
template <class T, class Layout, unsigned Alignment>
struct is_row_major<matrix<T, Layout, Alignment>> : is_row_major<Layout> {};

namespace result_of {

/// The type of a container's elements.
template <class T> struct value_type {
  using type = typename T::value_type;
};

/// The plain number at the bottom of any container.
template <class T, class = void> struct cpu_value_type {
  using type = T;
};
template <class T>
struct cpu_value_type<
    T, std::enable_if_t<!tilia::detail::is_element<T>, std::void_t<typename T::value_type>>>
    : cpu_value_type<typename T::value_type> {};
template <class Key, class T> struct cpu_value_type<std::pair<const Key, T>> : cpu_value_type<T> {};

} // namespace result_of

namespace foreign {

template <class M> using entry_t = typename result_of::cpu_value_type<M>::type;

/// What holds a result that is like a given vector.
template <class V>
using solution_t = std::conditional_t<std::is_default_constructible_v<V> &&
                                          !std::is_same_v<V, vector_base<entry_t<V>>>,
                                      V, vector<entry_t<V>>>;

template <template <class> class Use, class M, class = void> inline constexpr bool allows = false;
template <template <class> class Use, class M>
inline constexpr bool allows<Use, M, std::void_t<Use<M>>> = true;

template <class M> using call_size1 = decltype(std::declval<M>().size1());
template <class M> using call_rows = decltype(std::declval<M>().rows());
template <class M> using call_resize = decltype(std::declval<M&>().resize(0, 0, false));
template <class M> inline constexpr bool has_size1 = allows<call_size1, M>;
template <class M> inline constexpr bool has_rows = allows<call_rows, M>;

template <class M> inline constexpr bool is_standard = false;
template <class T, class Allocator>
inline constexpr bool is_standard<std::vector<T, Allocator>> = true;

} // namespace foreign

/// Members of an object, as functions.
namespace traits {

template <class Object> viennacl::context context(const Object& /*object*/) { return {}; }
template <class Object> vcl_size_t size(const Object& object) {
  return static_cast<vcl_size_t>(object.size());
}
template <class Object> vcl_size_t size1(const Object& object) {
  if constexpr (foreign::has_size1<Object>)
    return object.size1();
  else
    return static_cast<vcl_size_t>(object.rows());
}
template <class Object> vcl_size_t size2(const Object& object) {
  if constexpr (foreign::has_size1<Object>)
    return object.size2();
  else
    return static_cast<vcl_size_t>(object.cols());
}
template <class Object> auto start(const Object& object) { return object.start(); }
template <class Object> auto start1(const Object& object) { return object.start1(); }
template <class Object> auto start2(const Object& object) { return object.start2(); }
template <class Object> auto stride(const Object& object) { return object.stride(); }
template <class Object> auto stride1(const Object& object) { return object.stride1(); }
template <class Object> auto stride2(const Object& object) { return object.stride2(); }
template <class Object> auto internal_size(const Object& object) { return object.internal_size(); }
template <class Object> auto internal_size1(const Object& object) {
  return object.internal_size1();
}
template <class Object> auto internal_size2(const Object& object) {
  return object.internal_size2();
}
template <class Object> bool row_major(const Object& object) { return object.row_major(); }
template <class Object> auto handle(const Object& object) { return object.handle(); }
template <class Object> auto opencl_handle(const Object& object) {
  return object.handle().opencl_handle();
}
template <class Object> auto active_handle_id(const Object& object) {
  return object.handle().get_active_handle_id();
}
template <class Object> void clear(Object& object) { object.clear(); }
template <class Object, class... Sizes> void resize(Object& object, Sizes... sizes) {
  object.resize(sizes...);
}

} // namespace traits

} // namespace viennacl
