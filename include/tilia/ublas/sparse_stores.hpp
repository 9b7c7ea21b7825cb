// The three ways in which uBLAS's sparse containers keep their entries on the host. Each has them
// in order of lines (rows, if it is row-major), and then of offsets in a line. A vector is one
// line.
#pragma once

#include <tilia/ublas/arrays.hpp>

#include <algorithm>
#include <cstddef>
#include <map>
#include <utility>
#include <vector>

namespace TILIA_UBLAS::detail {

/// A line, and an offset in it.
using line_place = std::pair<std::size_t, std::size_t>;

/// A tree. Every store has these members, in which a cursor is at an entry or at the end.
template <class T> class mapped_store {
public:
  using value_type = T;
  using cursor = typename std::map<line_place, T>::iterator;

  void reset(std::size_t /*lines*/) { entries_.clear(); }
  void reserve(std::size_t /*count*/) {}
  std::size_t count() const { return entries_.size(); }
  std::size_t capacity() const { return count(); }

  /// The first entry that is not before a place.
  cursor lower_bound(line_place place) { return entries_.lower_bound(place); }
  bool is_in_line(cursor at, std::size_t line) const {
    return at != entries_.end() && at->first.first == line;
  }
  std::size_t offset(cursor at) const { return at->first.second; }
  T& value(cursor at) { return at->second; }

  /// Inserts a zero, before what `lower_bound` gave.
  cursor insert(cursor before, line_place place) {
    return entries_.emplace_hint(before, place, T());
  }
  void erase(cursor at, std::size_t /*line*/) { entries_.erase(at); }

private:
  std::map<line_place, T> entries_;
};

/// Arrays of offsets, counted from Base, and of values. Programs may fill them themselves.
template <class T, std::size_t Base, class Indices, class Values> class array_store {
public:
  using value_type = T;
  using cursor = std::size_t;

  std::size_t count() const { return filled; }
  std::size_t capacity() const { return values.size(); }
  std::size_t offset(cursor at) const { return number(offsets[at]); }
  T& value(cursor at) { return values[at]; }

  Indices offsets;
  Values values;
  std::size_t filled = 0;

protected:
  using entry = typename Indices::value_type;
  static entry based(std::size_t number) { return static_cast<entry>(number + Base); }
  static std::size_t number(entry stored) { return static_cast<std::size_t>(stored) - Base; }

  void reserve(std::size_t count) {
    if (count > capacity()) {
      offsets.resize(count);
      values.resize(count);
    }
  }

  template <class Array, class Value> void open_gap(Array& array, cursor at, Value value) const {
    std::copy_backward(&array[at], &array[filled], &array[filled] + 1);
    array[at] = value;
  }
  template <class Array> void close_gap(Array& array, cursor at) const {
    std::copy(&array[at] + 1, &array[filled - 1] + 1, &array[at]);
  }

  void insert_entry(cursor at, std::size_t offset) {
    open_gap(offsets, at, based(offset));
    open_gap(values, at, T());
    ++filled;
  }
  void erase_entry(cursor at) {
    close_gap(offsets, at);
    close_gap(values, at);
    --filled;
  }

  /// The first entry from `first` up to `end` whose index in an array is not below `wanted`.
  static cursor search(const Indices& array, cursor first, cursor end, std::size_t wanted) {
    if (first == end || number(array[end - 1]) < wanted) // as it is for entries that come in order
      return end;
    const entry* const all = &array[0];
    return static_cast<cursor>(std::lower_bound(all + first, all + end, based(wanted)) - all);
  }
};

/// Compressed lines. Only `valid_starts` of their starts are kept up, so appending is cheap.
template <class T, std::size_t Base = 0, class Indices = unbounded_array<std::size_t>,
          class Values = unbounded_array<T>>
class compressed_store : public array_store<T, Base, Indices, Values> {
  using base = array_store<T, Base, Indices, Values>;

public:
  using base::filled;
  using base::reserve;

  void reset(std::size_t lines) {
    starts.resize(lines + 1);
    starts[0] = base::based(0);
    valid_starts = 1;
    filled = 0;
  }

  std::size_t lower_bound(line_place place) const {
    return base::search(this->offsets, start(place.first), start(place.first + 1), place.second);
  }
  bool is_in_line(std::size_t at, std::size_t line) const { return at < start(line + 1); }

  std::size_t insert(std::size_t before, line_place place) {
    if (filled == this->capacity())
      reserve(2 * filled + 4);
    complete_starts(place.first + 2);
    this->insert_entry(before, place.second);
    for (std::size_t line = place.first + 1; line < valid_starts; ++line)
      ++starts[line];
    return before;
  }
  void erase(std::size_t at, std::size_t line) {
    this->erase_entry(at);
    while (++line < valid_starts)
      --starts[line];
  }

  void complete_starts(std::size_t count) {
    while (valid_starts < count)
      starts[valid_starts++] = base::based(filled);
  }

  Indices starts;
  std::size_t valid_starts = 1;

private:
  std::size_t start(std::size_t line) const {
    return line < valid_starts ? base::number(starts[line]) : filled;
  }
};

/// Triplets. Those that were appended are sorted in, and added up, before anything is looked for.
template <class T, std::size_t Base, class Indices, class Values>
class coordinate_store : public array_store<T, Base, Indices, Values> {
  using base = array_store<T, Base, Indices, Values>;

public:
  using base::filled;

  void reset(std::size_t /*lines*/) { sorted = filled = 0; }
  void reserve(std::size_t count) {
    base::reserve(count);
    if (lines.size() < count)
      lines.resize(count, base::based(0));
  }

  std::size_t lower_bound(line_place place) {
    sort();
    const std::size_t first = base::search(lines, 0, filled, place.first);
    return base::search(this->offsets, first, base::search(lines, first, filled, place.first + 1),
                        place.second);
  }
  bool is_in_line(std::size_t at, std::size_t line) const {
    return at < filled && lines[at] == base::based(line);
  }

  std::size_t insert(std::size_t before, line_place place) {
    put(before, place);
    ++sorted;
    return before;
  }
  void erase(std::size_t at, std::size_t /*line*/) {
    this->close_gap(lines, at);
    this->erase_entry(at);
    --sorted;
  }

  void append(line_place place, const T& value) {
    put(filled, place);
    this->values[filled - 1] = value;
  }

  void sort() {
    if (sorted == filled)
      return;
    std::vector<std::pair<line_place, T>> all(filled);
    for (std::size_t k = 0; k < filled; ++k)
      all[k] = {{base::number(lines[k]), this->offset(k)}, this->values[k]};
    const auto by_place = [](const auto& a, const auto& b) { return a.first < b.first; };
    const auto appended = all.begin() + static_cast<std::ptrdiff_t>(sorted);
    std::stable_sort(appended, all.end(), by_place);
    std::inplace_merge(all.begin(), appended, all.end(), by_place);
    filled = 0;
    for (std::size_t k = 0; k < all.size(); ++k) {
      if (k != 0 && all[k].first == all[k - 1].first)
        this->values[filled - 1] += all[k].second;
      else
        append(all[k].first, all[k].second);
    }
    sorted = filled;
  }

  Indices lines;
  std::size_t sorted = 0;

private:
  void put(std::size_t before, line_place place) {
    if (filled == this->capacity())
      reserve(2 * filled + 4);
    this->open_gap(lines, before, base::based(place.first));
    this->insert_entry(before, place.second);
  }
};

} // namespace TILIA_UBLAS::detail
