// What a sparse container owns: its entries, and a copy of them that the library computes with.
#pragma once

#include <tilia/ublas/sparse_stores.hpp>

#include <atomic>
#include <cstddef>
#include <cstring>
#include <mutex>
#include <optional>
#include <ostream>
#include <vector>

namespace TILIA_UBLAS::detail {

/// A `tilia::sparse_matrix` that is kept until the entries change. A copy begins with none.
template <class T> class kept_matrix {
public:
  kept_matrix() = default;
  kept_matrix(const kept_matrix& /*other*/) {}
  kept_matrix&
  operator=(const kept_matrix& /*other*/) { // NOLINT(bugprone-unhandled-self-assignment)
    outdate();
    return *this;
  }
  // Pointers into the entries move with them.
  kept_matrix(kept_matrix&& other) noexcept : is_lent_(other.is_lent_.load()) { other.outdate(); }
  kept_matrix& operator=(kept_matrix&& other) noexcept {
    is_lent_ = is_lent_ || other.is_lent_;
    outdate();
    other.outdate();
    return *this;
  }
  ~kept_matrix() = default;

  void outdate() { raise(is_outdated_); }
  /// The user has a reference, and may write unseen. From now on each use compares the two.
  void lend() { raise(is_lent_); }

  template <class Matches, class Make> tilia::sparse_matrix<T> get(Matches matches, Make make) {
    const std::scoped_lock lock(mutex_);
    if (is_outdated_ || (is_lent_ && !matches(*matrix_)))
      matrix_ = make();
    is_outdated_ = false;
    return *matrix_;
  }

private:
  // Threads may write to different entries at once, and must not fight over a cache line.
  static void raise(std::atomic<bool>& flag) {
    if (!flag.load(std::memory_order_relaxed))
      flag.store(true, std::memory_order_relaxed);
  }

  std::mutex mutex_;
  std::optional<tilia::sparse_matrix<T>> matrix_;
  std::atomic<bool> is_outdated_{true};
  std::atomic<bool> is_lent_{false};
};

/// A store, by rows and columns. Its positions have been checked.
template <class Store, bool ByRows> struct sparse_entries {
  using value_type = typename Store::value_type;
  using cursor = typename Store::cursor;
  using number = promoted_t<value_type>;
  static constexpr bool by_rows = ByRows;

  static line_place in_lines(extent place) {
    return {static_cast<std::size_t>(ByRows ? place.rows : place.columns),
            static_cast<std::size_t>(ByRows ? place.columns : place.rows)};
  }

  /// Drops all the entries.
  void reset(extent new_size) {
    store.reset(in_lines(new_size).first);
    size = new_size;
    kept.outdate();
  }

  bool is_at(cursor at, line_place place) const {
    return store.is_in_line(at, place.first) && store.offset(at) == place.second;
  }

  value_type* find(extent place) {
    const auto at = store.lower_bound(in_lines(place));
    return is_at(at, in_lines(place)) ? &store.value(at) : nullptr;
  }

  const value_type& value_at(extent place) {
    static const value_type zero{};
    const value_type* const found = find(place);
    return found != nullptr ? *found : zero;
  }

  /// An entry that is about to be written, and is inserted if need be.
  value_type& slot(extent place) {
    kept.outdate();
    const auto at = store.lower_bound(in_lines(place));
    return store.value(is_at(at, in_lines(place)) ? at : store.insert(at, in_lines(place)));
  }

  void erase(extent place) {
    kept.outdate();
    if (const auto at = store.lower_bound(in_lines(place)); is_at(at, in_lines(place)))
      store.erase(at, in_lines(place).first);
  }

  /// The matrix that has a row for each line.
  tilia::sparse_matrix<number> lines() {
    const auto matches = [&](const tilia::sparse_matrix<number>& old) {
      const compressed_rows rows = old.data()->pattern->on_host();
      const auto* const values =
          reinterpret_cast<const number*>(old.data()->values->read_on_host());
      bool is_same = old.nonzeros() == store.count();
      index k = 0;
      visit_all([&](std::size_t line, std::size_t offset, const number& value) {
        is_same = is_same && k >= rows.row_starts[line] && k < rows.row_starts[line + 1] &&
                  static_cast<std::size_t>(rows.columns[k]) == offset &&
                  std::memcmp(values + k, &value, sizeof value) == 0; // NOLINT: NaN is NaN
        ++k;
      });
      return is_same;
    };
    return kept.get(matches, [&] {
      std::vector<tilia::triplet<number>> all;
      all.reserve(store.count());
      visit_all([&](std::size_t line, std::size_t offset, const number& value) {
        all.emplace_back(line, offset, value);
      });
      return tilia::sparse_matrix<number>(in_lines(size).first, in_lines(size).second, all);
    });
  }

  extent size;
  Store store;
  kept_matrix<number> kept;

private:
  template <class Visit> void visit_all(Visit visit) {
    auto at = store.lower_bound({0, 0});
    for (std::size_t line = 0; line < in_lines(size).first; ++line)
      for (; store.is_in_line(at, line); ++at)
        visit(line, store.offset(at), store.value(at));
  }
};

/// A number that updates an entry T. A fraction stays one, even if T is an integer.
template <class T, class Number> auto operand_for(const Number& number) {
  using core::number_of;
  if constexpr (std::is_integral_v<T>)
    return converted<promoted_t<T, number_t<Number>>>(number_of(number));
  else
    return converted<T>(number_of(number));
}
template <class T, class Number> T divided(T entry, Number divisor) {
  return converted<T>(static_cast<Number>(core::quotient(static_cast<Number>(entry), divisor)));
}

/// An element of a sparse container that is not const. Reading it stores nothing.
template <class Entries> class sparse_reference {
  using T = typename Entries::value_type;

public:
  sparse_reference(Entries& entries, extent place) : entries_(&entries), place_(place) {}
  sparse_reference(const sparse_reference&) = default;
  ~sparse_reference() = default;

  operator T() const { return entries_->value_at(place_); }

  /// A real reference, to an entry that is now stored.
  T& ref() const {
    entries_->kept.lend();
    return entries_->slot(place_);
  }

  // NOLINTNEXTLINE(bugprone-unhandled-self-assignment): it assigns a value
  sparse_reference& operator=(const sparse_reference& other) { return *this = T(other); }
  sparse_reference& operator=(T value) {
    entries_->slot(place_) = value;
    return *this;
  }
  template <class Number> sparse_reference& operator+=(const Number& x) {
    return update([by = operand_for<T>(x)](T entry) { return entry + by; });
  }
  template <class Number> sparse_reference& operator-=(const Number& x) {
    return update([by = operand_for<T>(x)](T entry) { return entry - by; });
  }
  template <class Number> sparse_reference& operator*=(const Number& x) {
    return update([by = operand_for<T>(x)](T entry) { return entry * by; });
  }
  template <class Number> sparse_reference& operator/=(const Number& x) {
    return update([by = operand_for<T>(x)](T entry) { return divided(entry, by); });
  }

  /// By this it is a number in a formula.
  friend promoted_t<T> number_of(const sparse_reference& entry) { return T(entry); }
  friend void swap(sparse_reference a, sparse_reference b) {
    const T old = a;
    a = b;
    b = old;
  }
  friend std::ostream& operator<<(std::ostream& out, const sparse_reference& entry) {
    return out << T(entry);
  }

private:
  template <class Change> sparse_reference& update(Change change) {
    T& entry = entries_->slot(place_);
    entry = converted<T>(change(entry));
    return *this;
  }

  Entries* entries_;
  extent place_;
};

} // namespace TILIA_UBLAS::detail
