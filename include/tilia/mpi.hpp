// Matrices that are spread over MPI ranks, block-cyclic as ScaLAPACK has them. Link with
// tilia::mpi. All ranks of a grid must make the same calls in the same order.
#pragma once

#include <tilia/device.hpp>
#include <tilia/matrix.hpp>
#include <tilia/wrap.hpp>

#include <mpi.h>

#include <array>
#include <complex>
#include <cstddef>
#include <memory>
#include <optional>
#include <type_traits>
#include <vector>

namespace tilia::mpi {

/// The ranks of a communicator as a grid that is as square as can be, each with one device. Copies
/// are cheap.
class grid {
public:
  /// Unless a device is given, or `TILIA_DEVICE` is set, the ranks of each machine take its devices
  /// of the best type in turn.
  explicit grid(MPI_Comm ranks = MPI_COMM_WORLD, std::optional<tilia::device> own = {});

  /// The rows and the columns of ranks.
  std::size_t size1() const { return static_cast<std::size_t>(size_[0]); }
  std::size_t size2() const { return static_cast<std::size_t>(size_[1]); }
  /// This rank's number in the communicator. Ranks fill the grid row by row.
  int rank() const { return rank_; }
  /// Where this rank's products run.
  tilia::device device() const { return device_; }
  /// The BLACS context, for your own calls of ScaLAPACK.
  int context() const { return *context_; }

private:
  std::array<int, 2> size_{};
  int rank_ = 0;
  tilia::device device_;
  std::shared_ptr<const int> context_;
};

template <class T> class matrix;

/// A matrix as an operand, perhaps transposed. Like the other formulas here, it only refers to it.
template <class T> struct operand {
  using value_type = T;
  const matrix<T>* entries;
  char transposition = 'N';
};

/// α·A·B + β·C, where C may be absent.
template <class T> struct update {
  T alpha;
  operand<T> a;
  operand<T> b;
  T beta = 0;
  const matrix<T>* c = nullptr;
};

/// α·A·B.
template <class T> struct product : update<T> {};

/// β·C.
template <class T> struct multiple {
  T factor;
  const matrix<T>* entries;
};

/// A matrix of float, double or their complex numbers. Each rank holds its blocks on the host.
template <class T> class matrix {
  static_assert(std::is_floating_point_v<detail::real_t<T>> && detail::is_element<T>,
                "tilia: a distributed matrix has float, double or complex entries");

public:
  using value_type = T;

  /// Zeros, in square blocks of that side. With no size, it takes one when it is assigned to.
  explicit matrix(grid on, std::size_t rows = 0, std::size_t columns = 0, std::size_t block = 256);

  /// The value of a formula, on the grid of its operands.
  matrix(const update<T>& value);

  /// Takes the size and the value of a formula, which may mention this matrix.
  matrix& operator=(const update<T>& value);
  matrix& operator+=(const product<T>& value) { return *this = value + *this; }
  matrix& operator-=(const product<T>& value) { return *this = *this - value; }

  /// The rows and the columns of the whole matrix.
  std::size_t size1() const { return static_cast<std::size_t>(descriptor_[2]); }
  std::size_t size2() const { return static_cast<std::size_t>(descriptor_[3]); }

  /// Sets each of this rank's entries to `entry(i, j)`, with no communication.
  template <class Function> void fill(Function entry) {
    T* next = local_.data();
    for (const std::size_t j : columns_)
      for (const std::size_t i : rows_)
        *next++ = static_cast<T>(entry(i, j));
  }

  /// Takes the size and the entries of `whole` on rank `root`. On the others it is not read.
  template <class E> void scatter(const matrix_expression<E>& whole, int root = 0) {
    const bool is_root = grid_.rank() == root;
    matrix gathered = on_one_rank(is_root ? whole.size1() : 0, is_root ? whole.size2() : 0, root);
    if (is_root)
      gathered.local() = whole;
    take(gathered);
  }

  /// The whole matrix on rank `root`, and an empty one on the others.
  tilia::matrix<T, column_major> gather(int root = 0) const;

  /// This rank's blocks, side by side, as an operand or a destination of ordinary formulas.
  auto local() {
    return wrap(strided_matrix{local_.data(), rows_.size(), columns_.size(), 1, descriptor_[8]});
  }

  /// The descriptor and this rank's entries, for your own calls of ScaLAPACK.
  const int* descriptor() const { return descriptor_.data(); }
  T* data() { return local_.data(); }

private:
  matrix(grid on, std::array<std::size_t, 2> size, std::array<std::size_t, 2> block,
         int first_rank);
  /// Zeros in one block, whose size only `root` need know.
  matrix on_one_rank(std::size_t rows, std::size_t columns, int root) const;
  /// Takes the size and the entries of another, and keeps its own blocks.
  void take(const matrix& source);
  void copy_entries(const matrix& source);
  void multiply(const update<T>& value);

  grid grid_;
  std::array<int, 9> descriptor_{};
  std::vector<std::size_t> rows_; // those of the whole that this rank has
  std::vector<std::size_t> columns_;
  std::vector<T> local_;
};

/// The transpose, and the conjugate transpose, as an operand of `prod`.
template <class T> operand<T> trans(const matrix<T>& a) { return {&a, 'T'}; }
template <class T> operand<T> herm(const matrix<T>& a) { return {&a, 'C'}; }

/// The product. It is computed when it is assigned.
template <class T> product<T> prod(operand<T> a, operand<T> b) { return {{T(1), a, b}}; }
template <class T> product<T> prod(const matrix<T>& a, operand<T> b) {
  return prod(operand<T>{&a}, b);
}
template <class T> product<T> prod(operand<T> a, const matrix<T>& b) {
  return prod(a, operand<T>{&b});
}
template <class T> product<T> prod(const matrix<T>& a, const matrix<T>& b) {
  return prod(a, operand<T>{&b});
}

/// The spellings of α·A·B + β·C.
template <class T>
product<T> operator*(const typename operand<T>::value_type& factor, const product<T>& ab) {
  return {{factor * ab.alpha, ab.a, ab.b}};
}
template <class T>
product<T> operator*(const product<T>& ab, const typename operand<T>::value_type& factor) {
  return factor * ab;
}
template <class T> product<T> operator-(const product<T>& ab) { return {{-ab.alpha, ab.a, ab.b}}; }
template <class T>
multiple<T> operator*(const typename operand<T>::value_type& factor, const matrix<T>& c) {
  return {factor, &c};
}
template <class T> update<T> operator+(const product<T>& ab, const multiple<T>& c) {
  return {ab.alpha, ab.a, ab.b, c.factor, c.entries};
}
template <class T> update<T> operator-(const product<T>& ab, const multiple<T>& c) {
  return ab + multiple<T>{-c.factor, c.entries};
}
template <class T> update<T> operator+(const product<T>& ab, const matrix<T>& c) {
  return ab + T(1) * c;
}
template <class T> update<T> operator-(const product<T>& ab, const matrix<T>& c) {
  return ab - T(1) * c;
}
template <class T> update<T> operator+(const multiple<T>& c, const product<T>& ab) {
  return ab + c;
}
template <class T> update<T> operator-(const multiple<T>& c, const product<T>& ab) {
  return -ab + c;
}
template <class T> update<T> operator+(const matrix<T>& c, const product<T>& ab) { return ab + c; }
template <class T> update<T> operator-(const matrix<T>& c, const product<T>& ab) { return -ab + c; }

} // namespace tilia::mpi
