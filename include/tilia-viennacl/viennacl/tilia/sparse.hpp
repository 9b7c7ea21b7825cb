// ViennaCL's sparse matrices. Every format is a `tilia::sparse_matrix`, which chooses its own.
#pragma once

#include <viennacl/tilia/sparse_copy.hpp>

#include <algorithm>
#include <deque>
#include <map>
#include <memory>
#include <mutex>
#include <ostream>
#include <utility>
#include <vector>

namespace viennacl {

/// What the formats share. Tilia's matrix never changes, so edits wait beside it until it is used.
template <class T> class sparse_base : public special_matrix {
public:
  using value_type = T;
  using size_type = vcl_size_t;
  using handle_type = backend::mem_handle;

  sparse_base() = default;
  explicit sparse_base(const context& /*where*/) {}
  sparse_base(vcl_size_t rows, vcl_size_t columns, vcl_size_t capacity = 0,
              const context& /*where*/ = context())
      : matrix_(rows, columns), capacity_(capacity) {}
  sparse_base(vcl_size_t rows, vcl_size_t columns, const context& /*where*/)
      : matrix_(rows, columns) {}
  sparse_base(const tilia::sparse_matrix<T>& entries) : matrix_(entries) {}

  /// Over the user's CSR arrays, whose indices have 32 bits.
  sparse_base(cl_mem row_starts, cl_mem column_indices, cl_mem values, vcl_size_t rows,
              vcl_size_t columns, vcl_size_t count)
      : matrix_(rows, columns),
        arrays_(new csr_arrays{{row_starts, rows + 1}, {column_indices, count}, {values, count}}) {}

  sparse_base(const sparse_base& other) : matrix_(other.native()) {}
  sparse_base& operator=(const sparse_base& other) {
    if (this != &other)
      *this = other.native();
    return *this;
  }
  ~sparse_base() = default;
  sparse_base& operator=(const tilia::sparse_matrix<T>& entries) {
    matrix_ = entries;
    forget_edits();
    arrays_.reset();
    capacity_ = 0;
    return *this;
  }

  /// The same entries, for Tilia's own functions.
  tilia::sparse_matrix<T> native() const {
    const std::scoped_lock lock(mutex_);
    if (arrays_)
      read_arrays();
    else if (!edits_.empty())
      merge_edits();
    return matrix_;
  }

  vcl_size_t size1() const {
    const std::scoped_lock lock(mutex_);
    return matrix_.size1();
  }
  vcl_size_t size2() const {
    const std::scoped_lock lock(mutex_);
    return matrix_.size2();
  }
  /// The stored entries, or the room that was asked for.
  vcl_size_t nnz() const {
    const std::scoped_lock lock(mutex_);
    return arrays_ ? arrays_->values.size() : std::max(capacity_, matrix_.nonzeros() + inserted_);
  }

  /// One entry, which is stored from now on.
  entry_proxy<T> operator()(vcl_size_t i, vcl_size_t j) {
    const auto position = tilia::detail::checked_position(i, j, matrix_.data()->pattern->size);
    if (arrays_) {
      for (vcl_size_t k = arrays_->row_starts[i], end = arrays_->row_starts[i + 1]; k < end; ++k)
        if (std::as_const(arrays_->columns)[k] == j)
          return arrays_->values[k];
      *this = native();
    }
    const auto [edit, is_new] = edits_.try_emplace({i, j}, edits_.size());
    if (is_new) {
      if (edit->second % block_size == 0)
        blocks_.emplace_back(block_size);
      edited(edit->second) = matrix_(i, j);
      if (place_of(*matrix_.data()->pattern, position) < 0) {
        ++inserted_;
        capacity_ = 0;
      }
    }
    return edited(edit->second);
  }

  /// Copies CSR arrays, whose indices have 32 bits.
  void set(const void* row_starts, const void* column_indices, const T* values, vcl_size_t rows,
           vcl_size_t columns, vcl_size_t count) {
    const auto indices = [](const void* first, vcl_size_t size) {
      return tilia::wrap(tilia::strided_vector{static_cast<const unsigned*>(first), size});
    };
    *this = tilia::sparse_matrix<T>(rows, columns, indices(row_starts, rows + 1),
                                    indices(column_indices, count),
                                    tilia::wrap(tilia::strided_vector{values, count}));
  }

  void clear() { resize(size1(), size2(), false); }
  void resize(vcl_size_t rows, vcl_size_t columns, bool preserve = true) {
    std::vector<tilia::triplet<T>> kept;
    if (preserve)
      for (const tilia::triplet<T>& entry : native())
        if (entry.row < rows && entry.column < columns)
          kept.push_back(entry);
    *this = tilia::sparse_matrix<T>(rows, columns, kept);
  }
  void reserve(vcl_size_t capacity, bool /*preserve*/ = true) {
    if (capacity <= nnz())
      return;
    if (arrays_)
      *this = native();
    capacity_ = capacity;
  }

  /// The CSR arrays. What is written to them counts, until an entry is added or all are replaced.
  handle_type handle1() const { return arrays().row_starts.handle(); }
  handle_type handle2() const { return arrays().columns.handle(); }
  handle_type handle() const { return arrays().values.handle(); }

  /// These have nothing to do.
  void generate_row_block_information() {}
  void switch_memory_context(const context& /*where*/) {}
  memory_types memory_context() const { return backend::default_memory_type(); }

  /// For `copy` and `prod`.
  template <class M> void copy_from(const M& from) {
    vcl_size_t columns = 0;
    if constexpr (foreign::is_standard<M>) // whose last columns may be empty
      columns = from.size() == size1() ? size2() : 0;
    *this = foreign::sparse_from<T>(from, columns);
  }
  template <class M> void copy_to(M& to) const { foreign::assign_sparse(to, native(), false); }
  template <class R> auto times(const R& right) const;

  /// Prints the size and the stored entries.
  friend std::ostream& operator<<(std::ostream& out, const sparse_base& a) {
    return out << a.native();
  }

private:
  struct csr_arrays {
    vector<unsigned> row_starts, columns;
    vector<T> values;
  };
  /// The values of edits are in blocks, which do not move while a proxy refers to them.
  static constexpr vcl_size_t block_size = 1024;

  entry_proxy<T> edited(vcl_size_t slot) const {
    return blocks_[slot / block_size][slot % block_size];
  }

  void forget_edits() const {
    edits_.clear();
    blocks_.clear();
    inserted_ = 0;
  }

  void merge_edits() const {
    std::vector<tilia::triplet<T>> entries;
    entries.reserve(matrix_.nonzeros() + inserted_);
    for (const auto& [position, slot] : edits_)
      entries.emplace_back(position.first, position.second, T(edited(slot)));
    for (const tilia::triplet<T>& entry : matrix_)
      // NOLINTNEXTLINE(readability-container-contains): C++17
      if (edits_.count({entry.row, entry.column}) == 0)
        entries.push_back(entry);
    matrix_ = {matrix_.size1(), matrix_.size2(), entries};
    forget_edits();
  }

  const csr_arrays& arrays() const {
    const std::scoped_lock lock(mutex_);
    if (!arrays_) {
      const tilia::sparse_matrix<T> a = native();
      auto made =
          std::make_unique<csr_arrays>(csr_arrays{a.row_starts(), a.column_indices(), a.values()});
      made->columns.resize(nnz());
      made->values.resize(nnz());
      arrays_ = std::move(made);
    }
    return *arrays_;
  }

  // The user may have written to them at any time. To compare costs less than to rebuild.
  void read_arrays() const {
    const csr_arrays& given = *arrays_;
    const vcl_size_t count = given.row_starts[matrix_.size1()];
    const auto columns = subrange(given.columns, 0, count);
    const auto values = subrange(given.values, 0, count);
    if (count != matrix_.nonzeros() ||
        !all(element_equal(given.row_starts, matrix_.row_starts())) ||
        !all(element_equal(columns, matrix_.column_indices()) &&
             element_equal(values, matrix_.values())))
      matrix_ = {matrix_.size1(), matrix_.size2(), given.row_starts, columns, values};
  }

  mutable std::recursive_mutex mutex_;
  mutable tilia::sparse_matrix<T> matrix_;
  mutable std::map<std::pair<vcl_size_t, vcl_size_t>, vcl_size_t> edits_;
  mutable std::deque<tilia::vector<T>> blocks_;
  mutable vcl_size_t inserted_ = 0;
  mutable std::unique_ptr<csr_arrays> arrays_;
  vcl_size_t capacity_ = 0;
};

/// The formats are distinct types, so that programs can overload on them.
template <class T, class Format, unsigned Alignment> class sparse_format : public sparse_base<T> {
public:
  using sparse_base<T>::sparse_base;
  sparse_format() = default;
  template <unsigned Other>
  sparse_format(const sparse_format<T, Format, Other>& other) : sparse_base<T>(other) {}
  using sparse_base<T>::operator=;
};
template <class T, unsigned Alignment = 1>
using compressed_matrix = sparse_format<T, struct csr_format, Alignment>;
template <class T, unsigned Alignment = 128>
using coordinate_matrix = sparse_format<T, struct coordinate_format, Alignment>;
template <class T, unsigned Alignment = 1>
using ell_matrix = sparse_format<T, struct ell_format, Alignment>;
template <class T>
using compressed_compressed_matrix = sparse_format<T, struct doubly_compressed_format, 1>;

/// Its third argument, the rows of a block, is ignored.
template <class T, class Index = unsigned> class sliced_ell_matrix : public sparse_base<T> {
public:
  sliced_ell_matrix() = default;
  sliced_ell_matrix(vcl_size_t rows, vcl_size_t columns, vcl_size_t /*block*/ = 0)
      : sparse_base<T>(rows, columns) {}
  explicit sliced_ell_matrix(const context& /*where*/) {}
  using sparse_base<T>::operator=;
};

/// Its threshold is only remembered.
template <class T, unsigned Alignment = 1> class hyb_matrix : public sparse_base<T> {
public:
  using sparse_base<T>::sparse_base;
  using sparse_base<T>::operator=;
  setting<T> csr_threshold{static_cast<T>(0.8)};
};

template <class T> template <class R> auto sparse_base<T>::times(const R& right) const {
  if constexpr (is_special<R>)
    return compressed_matrix<T>(tilia::prod(native(), right.native()));
  else
    return tilia::prod(native(), right);
}

/// The transpose.
template <class T> compressed_matrix<T> trans(const sparse_base<T>& a) {
  return compressed_matrix<T>(tilia::trans(a.native()));
}

/// The orders that bring entries near the diagonal. Each gives reverse Cuthill-McKee's.
struct cuthill_mckee_tag {};
struct gibbs_poole_stockmeyer_tag : cuthill_mckee_tag {};
struct advanced_cuthill_mckee_tag : cuthill_mckee_tag {
  advanced_cuthill_mckee_tag(double start = 0, vcl_size_t roots = 1)
      : starting_node_param(start), max_root_nodes(roots) {}
  setting<double> starting_node_param;
  setting<vcl_size_t> max_root_nodes;
};

/// The new number of each row and column.
template <class Index, class T, class Tag,
          std::enable_if_t<std::is_base_of_v<cuthill_mckee_tag, Tag>, int> = 0>
auto reorder(const std::vector<std::map<Index, T>>& a, const Tag& /*method*/) {
  std::vector<std::conditional_t<std::is_same_v<Tag, gibbs_poole_stockmeyer_tag>, int, Index>>
      numbers;
  tilia::copy(argsort(reverse_cuthill_mckee(foreign::sparse_from<float>(a, a.size()))), numbers);
  return numbers;
}

} // namespace viennacl
