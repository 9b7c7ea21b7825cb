// uBLAS's storage arrays. Sparse containers keep their entries in them. To a dense one they are
// only a part of its name.
#pragma once

#include <tilia/ublas/names.hpp>

#include <cstddef>
#include <vector>

namespace TILIA_UBLAS {

/// An array whose iterators are pointers.
template <class T, class Allocator = detail::allocator<T>>
class unbounded_array : public std::vector<T> {
public:
  using iterator = T*;
  using const_iterator = const T*;

  using std::vector<T>::vector;
  T* begin() { return this->data(); }
  T* end() { return begin() + this->size(); }
  const T* begin() const { return this->data(); }
  const T* end() const { return begin() + this->size(); }
};

/// The same. It may outgrow its bound.
template <class T, std::size_t Room, class Allocator = detail::allocator<T>>
class bounded_array : public unbounded_array<T> {
public:
  using unbounded_array<T>::unbounded_array;
};

/// These only name a mapped container's type.
template <class Index, class T, class Allocator = void> class map_std;
template <class Index, class T, class Allocator = void> class map_array;

/// A list of indices, for `matrix_indirect` and `vector_indirect`.
template <class Array = unbounded_array<std::size_t>> class indirect_array : public Array {
public:
  using Array::Array;
  indirect_array(std::size_t /*size*/, const Array& indices) : Array(indices) {}
  auto& operator()(std::size_t i) { return this->at(i); }
  const auto& operator()(std::size_t i) const { return this->at(i); }
};

} // namespace TILIA_UBLAS
