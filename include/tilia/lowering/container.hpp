// Ownership and assignment, the same for every rank.
#pragma once

#include <tilia/lowering/stored.hpp>

#include <memory>
#include <optional>
#include <utility>

namespace tilia::detail {

/// Each object keeps one handle for life. Moves and swaps exchange what is in the handles, so that
/// views stay with the object that they were taken from.
template <class E, class T, int Rank> class container : public stored<E, T, Rank> {
public:
  /// The device that it was made for, if any.
  const std::optional<device>& home() const { return handle_->home; }

  /// Sets every entry to zero, and keeps the size.
  void clear() { reshape(this->size1(), this->size2(), false); }

  /// Exchanges sizes and entries, and copies nothing.
  void swap(E& other) noexcept { exchange(other); }
  friend void swap(E& a, E& b) noexcept { a.swap(b); }

  whole<const T, Rank> capture() const { return whole<const T, Rank>(handle_); }
  whole<T, Rank> capture() { return whole<T, Rank>(handle_); }
  const view& resolve() const { return handle_->whole; }
  const handle& owner() const { return *handle_; }

protected:
  container(std::size_t rows, std::size_t columns, layout order, std::optional<device> home = {})
      : handle_(std::make_shared<handle>(allocate(type_of<T>(), rows, columns, order))) {
    handle_->home = home;
  }
  container(const container& other)
      : container(0, Rank == 1 ? 1 : 0, other.handle_->order, other.home()) {
    take(other());
  }
  container(container&& other) noexcept
      : container(0, Rank == 1 ? 1 : 0, other.handle_->order, other.home()) {
    exchange(other);
  }
  container& operator=(const container& other) {
    if (this != &other)
      take(other());
    return *this;
  }
  container& operator=(container&& other) noexcept {
    container taken(std::move(other));
    exchange(taken);
    if (taken.home())
      handle_->home = taken.home();
    return *this;
  }
  ~container() = default;

  template <class Source> void take(const Source& source) {
    check_assignment<T, Rank, Source>();
    assign(*handle_, lowered<Source>(source).root());
  }

  void reshape(std::size_t rows, std::size_t columns, bool preserve) {
    resize(*handle_, rows, columns, preserve ? old_values::keep : old_values::discard);
  }

  /// The host copy, for a caller that writes every entry.
  T* overwrite() {
    return reinterpret_cast<T*>(handle_->memory->write_on_host(old_values::discard));
  }

private:
  void exchange(container& other) noexcept {
    std::swap(handle_->memory, other.handle_->memory);
    std::swap(handle_->whole, other.handle_->whole);
  }

  std::shared_ptr<handle> handle_;
};

} // namespace tilia::detail
