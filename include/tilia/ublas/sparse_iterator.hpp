#pragma once

#include <tilia/ublas/proxies.hpp>
#include <tilia/ublas/sparse_entries.hpp>

#include <cstddef>
#include <iterator>
#include <type_traits>

namespace TILIA_UBLAS::detail {

/// Walks through a window on sparse entries. An outer iterator stops at every row, or every column.
/// Its `begin()` is an inner one, which goes the other way and stops only at stored entries.
template <class Entries, bool IsConst, class Lookup = allocator<char>>
class stored_iterator : public matrix_cursor {
public:
  using iterator_category = std::bidirectional_iterator_tag;
  using value_type = typename Entries::value_type;
  using difference_type = std::ptrdiff_t;
  using reference = std::conditional_t<IsConst, const value_type&, value_type&>;
  using pointer = std::remove_reference_t<reference>*;

  stored_iterator() = default;
  /// At the first stop that is not before `from`.
  stored_iterator(Entries& entries, const window& part, matrix_cursor from, bool is_inner)
      : matrix_cursor(from), entries_(&entries), part_(part), is_inner_(is_inner),
        follows_line_(is_inner &&
                      Entries::in_lines(is_down ? part.down : part.across) == line_place{0, 1}) {
    if (follows_line_ && step() < length()) {
      seek();
      take_step_from_cursor();
    } else {
      skip_absent(1);
    }
  }
  template <bool Other, std::enable_if_t<IsConst && !Other, int> = 0>
  stored_iterator(const stored_iterator<Entries, Other>& same)
      : stored_iterator(*same.entries_, same.part_, same, same.is_inner_) {}

  reference operator*() const {
    if constexpr (!IsConst)
      entries_->kept.lend();
    if (follows_line_)
      return entries_->store.value(at_);
    if constexpr (IsConst)
      return entries_->value_at(seen_through(part_, place));
    else
      return entries_->slot(seen_through(part_, place));
  }
  pointer operator->() const { return &**this; }

  stored_iterator begin() const { return {*entries_, part_, turned(0), true}; }
  stored_iterator end() const {
    return {*entries_, part_, turned(turned(0).along(part_.size)), true};
  }
  auto rbegin() const { return reversed(end()); }
  auto rend() const { return reversed(begin()); }

  stored_iterator& operator++() {
    if (follows_line_) {
      ++at_;
      take_step_from_cursor();
    } else {
      advance(1);
      skip_absent(1);
    }
    return *this;
  }
  stored_iterator& operator--() {
    if (follows_line_) {
      seek();
      --at_;
      take_step_from_cursor();
    } else {
      advance(-1);
      skip_absent(-1);
    }
    return *this;
  }
  stored_iterator operator++(int) {
    const stored_iterator old = *this;
    ++*this;
    return old;
  }
  stored_iterator operator--(int) {
    const stored_iterator old = *this;
    --*this;
    return old;
  }

private:
  friend class stored_iterator<Entries, true>;

  detail::index step() const { return along(place); }
  detail::index length() const { return along(part_.size); }

  /// Puts the cursor at the first entry that is not before this place.
  void seek() {
    const line_place here = Entries::in_lines(seen_through(part_, place));
    line_ = here.first;
    first_offset_ = static_cast<detail::index>(here.second) - step();
    at_ = entries_->store.lower_bound(here);
  }
  void take_step_from_cursor() {
    const auto& store = entries_->store;
    advance(-step() +
            (store.is_in_line(at_, line_)
                 ? std::min(static_cast<detail::index>(store.offset(at_)) - first_offset_, length())
                 : length()));
  }
  void skip_absent(detail::index direction) {
    while (is_inner_ && step() >= 0 && step() < length() &&
           entries_->find(seen_through(part_, place)) == nullptr)
      advance(direction);
  }

  Entries* entries_ = nullptr;
  window part_;
  bool is_inner_ = false;
  bool follows_line_ = false;
  std::size_t line_ = 0;
  detail::index first_offset_ = 0; ///< that of step 0
  typename Entries::cursor at_{};
};

template <class Entries, bool A, bool B>
bool operator==(const stored_iterator<Entries, A>& a, const stored_iterator<Entries, B>& b) {
  return a.place == b.place;
}
template <class Entries, bool A, bool B>
bool operator!=(const stored_iterator<Entries, A>& a, const stored_iterator<Entries, B>& b) {
  return a.place != b.place;
}

} // namespace TILIA_UBLAS::detail
