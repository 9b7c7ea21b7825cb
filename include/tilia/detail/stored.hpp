// What matrices and their views have in common: they are in memory, and can be assigned to.
#pragma once

#include <tilia/arithmetic.hpp>
#include <tilia/detail/proxy_iterator.hpp>
#include <tilia/element_reference.hpp>
#include <tilia/expression.hpp>

#include <memory>
#include <type_traits>
#include <utility>

namespace tilia::detail {

struct stored_tag {};
template <class E> constexpr bool is_stored = std::is_base_of_v<stored_tag, E>;

/// Element is const where it may only be read. E has `resolve()`, which gives its present view.
template <class E, class Element, int Rank, class Dialect>
class stored : public expression<E, Rank>,
               public stored_tag,
               public Dialect::template members<E, Element>,
               public iterable<E, Element, Rank == 1 && !Dialect::has_references> {
public:
  using value_type = std::remove_const_t<Element>;
  using element = Element;
  using dialect = Dialect;
  static constexpr std::size_t node_count = 1;

  /// The expression as its own type.
  const E& operator()() const { return static_cast<const E&>(*this); }
  E& operator()() { return static_cast<E&>(*this); }

  /// One entry. The first access fetches the whole matrix from its device, so loops are cheap.
  decltype(auto) operator()(std::size_t i, std::size_t j) const {
    static_assert(Rank == 2, "tilia: only a matrix takes two indices");
    return at<const value_type>(i, j);
  }
  decltype(auto) operator()(std::size_t i, std::size_t j) {
    static_assert(Rank == 2, "tilia: only a matrix takes two indices");
    return at<Element>(i, j);
  }
  decltype(auto) operator()(std::size_t i) const {
    static_assert(Rank == 1, "tilia: only a vector takes one index");
    return at<const value_type>(i, 0);
  }
  decltype(auto) operator()(std::size_t i) {
    static_assert(Rank == 1, "tilia: only a vector takes one index");
    return at<Element>(i, 0);
  }
  decltype(auto) operator[](std::size_t i) const { return (*this)(i); }
  decltype(auto) operator[](std::size_t i) { return (*this)(i); }

  /// Sets every entry to a number or a scalar, and keeps the size.
  template <class Value> void fill(const Value& value) {
    static_assert(!std::is_const_v<Element>,
                  "tilia: a view of something const cannot be assigned to");
    if constexpr (is_expression<Value>) {
      check_assignment<value_type, 0, Value>();
      lowered<Value> form(value);
      node entries = form.root();
      entries.open = {true, true};
      stretch(entries, shape());
      assign((*this)().owner(), (*this)().resolve(), entries);
    } else {
      fill(literal<promoted_t<number_t<Value>>>(number_of(value)));
    }
  }

  /// Updates every entry.
  template <class R> E& operator+=(const R& right) { return (*this)() = (*this)() + right; }
  template <class R> E& operator-=(const R& right) { return (*this)() = (*this)() - right; }
  template <class R> E& operator*=(const R& factor) { return (*this)() = (*this)() * factor; }
  template <class R> E& operator/=(const R& divisor) { return (*this)() = (*this)() / divisor; }

  extent shape() const { return (*this)().resolve().size; }
  void lower(node* slots) const {
    new (slots) node(load_of((*this)().owner(), (*this)().resolve()));
  }

private:
  template <class Access> decltype(auto) at(std::size_t i, std::size_t j) const {
    check_unbatched<E>();
    const view& v = (*this)().resolve();
    const index position = v.offset + distance(v, checked_position(i, j, v.size));
    if constexpr (Dialect::has_references)
      return reinterpret_cast<Access*>(v.memory->expose())[position];
    else
      return element_at<Access>((*this)().owner(), position);
  }
};

/// A whole matrix as expressions and views keep it. It follows the matrix through `swap`, `resize`
/// and assignment, and outlives it if need be.
template <class Element, int Rank, class Dialect = native_dialect>
class whole : public stored<whole<Element, Rank, Dialect>, Element, Rank, Dialect> {
public:
  explicit whole(std::shared_ptr<const handle> shared) : handle_(std::move(shared)) {}

  template <class Same = Element, std::enable_if_t<!std::is_const_v<Same>, int> = 0>
  operator whole<const Same, Rank, Dialect>() const {
    return whole<const Same, Rank, Dialect>(handle_);
  }

  const view& resolve() const { return handle_->whole; }
  const handle& owner() const { return *handle_; }

private:
  std::shared_ptr<const handle> handle_;
};

} // namespace tilia::detail
