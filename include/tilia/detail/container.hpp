// Ownership and assignment, the same for every rank.
#pragma once

#include <tilia/detail/stored.hpp>

#include <memory>
#include <optional>
#include <utility>

namespace tilia::detail {

/// Each object keeps one handle for life. Moves and swaps exchange what is in the handles, so that
/// views stay with the object that they were taken from.
template <class E, class T, int Rank, class Dialect = native_dialect>
class container : public stored<E, T, Rank, Dialect> {
public:
  /// The device that it was made for, if any.
  const std::optional<device>& home() const { return handle_->home; }

  /// Sets every entry to zero, and keeps the size.
  void clear() { reshape(this->size1(), this->size2(), false); }

  /// Exchanges sizes and entries. Between whole matrices of one layout it copies nothing.
  void swap(E& other) {
    if (can_exchange(other))
      exchange(other);
    else
      swap_by_copying(other);
  }
  friend void swap(E& a, E& b) { a.swap(b); }

  /// For the library: the container as an operand, its view, and what it shares with its views.
  whole<const T, Rank, Dialect> capture() const { return whole<const T, Rank, Dialect>(handle_); }
  whole<T, Rank, Dialect> capture() { return whole<T, Rank, Dialect>(handle_); }
  const view& resolve() const { return handle_->whole; }
  const handle& owner() const { return *handle_; }
  /// Also for the library: takes a result that nothing else refers to, with no copy if its layout
  /// suits.
  static E adopting(handle made) {
    E result;
    handle& own = *result.handle_;
    if (Rank == 1 || made.order == own.order) {
      own.memory = std::move(made.memory);
      own.whole = made.whole;
    } else {
      node entries = load_of(made.whole);
      assign(own, entries);
    }
    return result;
  }

protected:
  explicit container(std::shared_ptr<handle> made) : handle_(std::move(made)) {}
  explicit container(handle made) : container(std::make_shared<handle>(std::move(made))) {}
  container(std::size_t rows, std::size_t columns, layout order, std::optional<device> home = {},
            storage_policy policy = storage_policy::free)
      : container(allocate(type_of<T>(), rows, columns, order, policy)) {
    handle_->home = home;
  }
  container(std::size_t rows, std::size_t columns, layout order, tilia::modulus p,
            std::optional<device> home)
      : container(allocate(p, rows, columns, order)) {
    static_assert(is_residue<T>, "tilia: only residues have a modulus");
    handle_->home = home;
  }
  /// An empty container like another. A copy of a view is a matrix of its own.
  container(layout order, const container& like)
      : container(0, Rank == 1 ? 1 : 0, order, like.home(),
                  like.handle_->policy == storage_policy::fixed ? storage_policy::stable
                                                                : like.handle_->policy) {}
  container(const container& other) : container(other.handle_->order, other) { take(other()); }
  /// Not for a class whose storage may be fixed, which is not its own to give.
  container(container&& other) noexcept : container(other.handle_->order, other) {
    std::swap(*handle_, *other.handle_);
  }
  container& operator=(const container& other) {
    if (this != &other)
      take(other());
    return *this;
  }
  // NOLINTNEXTLINE(performance-noexcept-move-constructor): storage that must stay is copied into
  container& operator=(container&& other) {
    const bool stays = !is_free(*handle_) && this->shape() == other.shape();
    if (stays || !can_exchange(other))
      return *this = other;
    container taken(std::move(other));
    exchange(taken);
    if (taken.home())
      handle_->home = taken.home();
    return *this;
  }
  ~container() = default;

  /// For a destructor.
  std::shared_ptr<handle>& last_use() { return handle_; }

  template <class Source> void take(const Source& source) {
    check_assignment<T, Rank, Source>();
    assign(*handle_, lowered_batch<Source>(source).root());
  }

  void exchange(container& other) noexcept {
    std::swap(handle_->memory, other.handle_->memory);
    std::swap(handle_->whole, other.handle_->whole);
    std::swap(handle_->modulus, other.handle_->modulus);
  }

  void swap_by_copying(E& other) {
    if (this->shape() == other.shape() || is_fixed() || other.is_fixed()) {
      swap_entries(owner(), resolve(), other.owner(), other.resolve());
      return;
    }
    const E old = (*this)();
    take(other);
    other.take(old);
  }

  void reshape(std::size_t rows, std::size_t columns, bool preserve) {
    resize(*handle_, rows, columns, preserve ? old_values::keep : old_values::discard);
  }

  /// The host copy, for a caller that writes every entry.
  T* overwrite() {
    static_assert(!is_residue<T>, "tilia: give a list of integers, and then the modulus");
    return reinterpret_cast<T*>(handle_->memory->write_on_host(old_values::discard));
  }

private:
  bool is_fixed() const { return handle_->policy == storage_policy::fixed; }

  bool can_exchange(const container& other) const {
    return !is_fixed() && !other.is_fixed() && handle_->order == other.handle_->order;
  }

  std::shared_ptr<handle> handle_;
};

} // namespace tilia::detail
