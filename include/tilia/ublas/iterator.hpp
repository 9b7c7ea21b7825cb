#pragma once

#include <tilia/detail/random_access.hpp>
#include <tilia/ublas/names.hpp>

#include <cstddef>
#include <iterator>
#include <type_traits>

namespace TILIA_UBLAS::detail {

/// A reverse iterator that also tells where it is, and can turn.
template <class It> struct backwards : std::reverse_iterator<It> {
  using std::reverse_iterator<It>::reverse_iterator;
  backwards(const std::reverse_iterator<It>& other) : std::reverse_iterator<It>(other) {}

  std::size_t index() const { return here().index(); }
  std::size_t index1() const { return here().index1(); }
  std::size_t index2() const { return here().index2(); }
  It begin() const { return here().begin(); }
  It end() const { return here().end(); }
  backwards rbegin() const { return here().rbegin(); }
  backwards rend() const { return here().rend(); }

private:
  It here() const { return std::prev(this->base()); }
};

template <class It> backwards<It> reversed(It it) { return backwards<It>(it); }

/// What follows from a matrix's or a vector's `begin1()`, `end1()`, `begin2()` and `end2()`.
template <class E> class iteration {
public:
  auto begin() { return self().begin1(); }
  auto end() { return self().end1(); }
  auto begin() const { return self().begin1(); }
  auto end() const { return self().end1(); }
  auto cbegin() const { return begin(); }
  auto cend() const { return end(); }
  auto cbegin1() const { return begin(); }
  auto cend1() const { return end(); }
  auto cbegin2() const { return self().begin2(); }
  auto cend2() const { return self().end2(); }
  auto rbegin() { return reversed(end()); }
  auto rend() { return reversed(begin()); }
  auto rbegin() const { return reversed(end()); }
  auto rend() const { return reversed(begin()); }
  auto rbegin1() { return rbegin(); }
  auto rend1() { return rend(); }
  auto rbegin1() const { return rbegin(); }
  auto rend1() const { return rend(); }
  auto rbegin2() { return reversed(self().end2()); }
  auto rend2() { return reversed(self().begin2()); }
  auto rbegin2() const { return reversed(self().end2()); }
  auto rend2() const { return reversed(self().begin2()); }

private:
  E& self() { return static_cast<E&>(*this); }
  const E& self() const { return static_cast<const E&>(*this); }
};

/// The names of a container's iterators.
template <class It, class ConstIt> struct iterator_names {
  using iterator = It;
  using iterator1 = It;
  using iterator2 = It;
  using const_iterator = ConstIt;
  using const_iterator1 = ConstIt;
  using const_iterator2 = ConstIt;
  using reverse_iterator = backwards<It>;
  using reverse_iterator1 = backwards<It>;
  using reverse_iterator2 = backwards<It>;
  using const_reverse_iterator = backwards<ConstIt>;
  using const_reverse_iterator1 = backwards<ConstIt>;
  using const_reverse_iterator2 = backwards<ConstIt>;
};

/// Where an iterator is. It walks down a column, or along a row.
struct matrix_cursor {
  std::size_t index() const { return index1(); }
  std::size_t index1() const { return static_cast<std::size_t>(place.rows); }
  std::size_t index2() const { return static_cast<std::size_t>(place.columns); }

  /// That part of a size or a position along which it walks.
  template <class Extent> auto& along(Extent& e) const { return is_down ? e.rows : e.columns; }
  void advance(detail::index steps) {
    place = {place.rows + (is_down ? steps : 0), place.columns + (is_down ? 0 : steps)};
  }
  /// The one that walks the other way from here, at its step k.
  matrix_cursor turned(detail::index k) const {
    return {is_down ? extent{place.rows, k} : extent{k, place.columns}, !is_down};
  }

  extent place;
  bool is_down = true;
};

/// Walks over exposed entries. `begin()` and `end()` go the other way.
template <class T, class Lookup = allocator<char>>
class entry_iterator : public random_access<entry_iterator<T>>, public matrix_cursor {
public:
  using value_type = std::remove_const_t<T>;
  using difference_type = std::ptrdiff_t;
  using pointer = T*;
  using reference = T&;

  entry_iterator() = default;
  entry_iterator(T* first, extent size, extent steps, matrix_cursor at)
      : matrix_cursor(at), first_(first), size_(size), steps_(steps) {}
  template <class U = T, std::enable_if_t<!std::is_const_v<U>, int> = 0>
  operator entry_iterator<const U>() const {
    return {first_, size_, steps_, *this};
  }

  T& operator*() const { return first_[place.rows * steps_.rows + place.columns * steps_.columns]; }
  T* operator->() const { return &**this; }

  entry_iterator begin() const { return {first_, size_, steps_, turned(0)}; }
  entry_iterator end() const { return {first_, size_, steps_, turned(turned(0).along(size_))}; }
  auto rbegin() const { return reversed(end()); }
  auto rend() const { return reversed(begin()); }

  entry_iterator& operator+=(difference_type steps) {
    advance(steps);
    return *this;
  }

  friend difference_type operator-(const entry_iterator& a, const entry_iterator& b) {
    return a.place.rows - b.place.rows + a.place.columns - b.place.columns;
  }

private:
  T* first_ = nullptr;
  extent size_;
  extent steps_;
};

} // namespace TILIA_UBLAS::detail
