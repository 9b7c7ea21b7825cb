#include "bindings/mpi/scalapack.hpp"

#include <tilia/error.hpp>
#include <tilia/mpi.hpp>

#include <fmt/core.h>

#include <algorithm>
#include <limits>

namespace tilia::mpi {
namespace {

constexpr int one = 1; // where each matrix begins, as Fortran counts
// p?gemr2d takes a size from here on for a mistake.
constexpr std::size_t size_limit = 100000000;

// The fields of a descriptor.
constexpr std::size_t context_field = 1;
constexpr std::size_t block_field = 4;

// ScaLAPACK counts the bytes of its buffers in an int. Half of its range leaves room for padding.
constexpr std::size_t most_buffer_bytes = std::size_t{1} << 30;

/// The width of PBLAS's panels, which is the depth of each local product. The user's own calls get
/// PBLAS's own.
constexpr int usual_panel_depth = 32;
thread_local int panel_depth = usual_panel_depth;

std::vector<std::size_t> indices_at(int place, int places, int first_place, int size, int block) {
  std::vector<std::size_t> indices;
  const int count = numroc_(&size, &block, &place, &first_place, &places);
  for (int local = 1; local <= count; ++local)
    indices.push_back(
        static_cast<std::size_t>(indxl2g_(&local, &block, &place, &first_place, &places) - 1));
  return indices;
}

/// A part of a matrix, as the end of a matrix that is less than a block larger each way.
struct submatrix {
  std::array<int, 9> descriptor;
  /// Where the part begins in that, as Fortran counts.
  std::array<int, 2> first;
  /// Where that begins among this rank's entries.
  std::size_t offset;
};

submatrix part_of(const grid& on, const std::array<int, 9>& whole, std::array<int, 2> first,
                  std::array<int, 2> size) {
  const std::array places{static_cast<int>(on.size1()), static_cast<int>(on.size2())};
  const std::array place{on.rank() / places[1], on.rank() % places[1]};
  submatrix part{whole, {}, 0};
  for (const std::size_t side : {0U, 1U}) {
    const int block = whole.at(block_field + side);
    const int inside = first.at(side) % block;
    const bool is_in_one_block = inside + size.at(side) <= block;
    const int start = first.at(side) - (is_in_one_block ? 0 : inside);
    part.first.at(side) = first.at(side) - start + 1;
    part.descriptor.at(2 + side) = first.at(side) - start + size.at(side);
    part.descriptor.at(block_field + side) = is_in_one_block ? size.at(side) : block;
    part.descriptor.at(6 + side) = (whole.at(6 + side) + first.at(side) / block) % places.at(side);
    const int before =
        numroc_(&start, &block, &place.at(side), &whole.at(6 + side), &places.at(side));
    part.offset +=
        static_cast<std::size_t>(before) * static_cast<std::size_t>(side == 0 ? 1 : whole.back());
  }
  return part;
}

template <class T> std::array<std::size_t, 2> size_of(const operand<T>& x) {
  const std::size_t rows = x.entries->size1();
  const std::size_t columns = x.entries->size2();
  return x.transposition == 'N' ? std::array{rows, columns} : std::array{columns, rows};
}

} // namespace

// Every rank makes the same checks, so all throw or none does.
template <class T>
matrix<T>::matrix(grid on, std::array<std::size_t, 2> size, std::array<std::size_t, 2> block,
                  int first_rank)
    : grid_(std::move(on)) {
  const std::array places{static_cast<int>(grid_.size1()), static_cast<int>(grid_.size2())};
  if (first_rank < 0 || first_rank >= places[0] * places[1])
    throw shape_error(fmt::format("mpi::matrix: there is no rank {} among {}", first_rank,
                                  places[0] * places[1]));
  if (block[0] == 0 || std::max({size[0], size[1], block[0], block[1]}) >= size_limit)
    throw shape_error(fmt::format(
        "mpi::matrix: {}x{} in blocks of {}; sizes must be below {}, and a block at least 1",
        size[0], size[1], block[0], size_limit));
  descriptor_ = {1,
                 grid_.context(),
                 static_cast<int>(size[0]),
                 static_cast<int>(size[1]),
                 static_cast<int>(block[0]),
                 static_cast<int>(block[1]),
                 first_rank / places[1],
                 first_rank % places[1],
                 1};
  const auto indices = [&](std::size_t side, int place) {
    return indices_at(place, places.at(side), descriptor_.at(6 + side), descriptor_.at(2 + side),
                      descriptor_.at(block_field + side));
  };
  const std::size_t most = indices(0, descriptor_[6]).size() * indices(1, descriptor_[7]).size();
  if (most > std::numeric_limits<int>::max())
    throw memory_error(fmt::format("mpi::matrix: a rank would hold {} entries of the {}x{} matrix, "
                                   "and ScaLAPACK can count only to 2^31 - 1",
                                   most, size[0], size[1]));
  rows_ = indices(0, grid_.rank() / places[1]);
  columns_ = indices(1, grid_.rank() % places[1]);
  descriptor_.back() = std::max(1, static_cast<int>(rows_.size()));
  local_.resize(std::max<std::size_t>(1, rows_.size() * columns_.size()));
}

template <class T>
matrix<T>::matrix(grid on, std::size_t rows, std::size_t columns, std::size_t block)
    : matrix(std::move(on), {rows, columns}, {block, block}, 0) {}

template <class T>
matrix<T>::matrix(const update<T>& value)
    : matrix(value.a.entries->grid_, 0, 0,
             static_cast<std::size_t>(value.a.entries->descriptor_[block_field])) {
  *this = value;
}

template <class T> matrix<T>& matrix<T>::operator=(const update<T>& value) {
  const auto [m, k] = size_of(value.a);
  const auto [other_k, n] = size_of(value.b);
  if (k != other_k)
    throw shape_error(fmt::format(
        "prod: the left operand is {}x{} and the right is {}x{}; {} and {} must be equal", m, k,
        other_k, n, k, other_k));
  if (value.c != nullptr && (value.c->size1() != m || value.c->size2() != n))
    throw shape_error(
        fmt::format("+: the product is {}x{} and the other term is {}x{}; they must have one size",
                    m, n, value.c->size1(), value.c->size2()));
  for (const matrix* other : {value.a.entries, value.b.entries, value.c})
    if (other != nullptr && other->descriptor_[context_field] != descriptor_[context_field])
      throw shape_error("prod: the matrices are on different grids; make them all with one");

  const bool is_operand = value.a.entries == this || value.b.entries == this;
  if (!is_operand && size1() == m && size2() == n && (value.c == nullptr || value.c == this)) {
    multiply(value);
    return *this;
  }
  matrix result(grid_, m, n, static_cast<std::size_t>(descriptor_[block_field]));
  if (value.c != nullptr)
    result.copy_entries(*value.c);
  result.multiply(value);
  return *this = std::move(result);
}

template <class T> void matrix<T>::multiply(const update<T>& value) {
  const scoped_device scope(grid_.device());
  const auto k = static_cast<int>(size_of(value.a)[1]);
  const matrix& a = *value.a.entries;
  const matrix& b = *value.b.entries;
  // A panel is as long as a rank's rows or columns of one of the three, whatever k is.
  const std::size_t places = std::min(grid_.size1(), grid_.size2());
  std::size_t longest = 1;
  for (const matrix* each : {&a, &b, static_cast<const matrix*>(this)}) {
    const std::size_t side = std::max(each->size1(), each->size2());
    const auto block = static_cast<std::size_t>(each->descriptor_[block_field]);
    longest = std::max(longest, std::min(side, side / places + block));
  }
  panel_depth =
      static_cast<int>(std::clamp<std::size_t>(most_buffer_bytes / sizeof(T) / longest, 1, 8192));
  routine<pgemm<T>>()(&value.a.transposition, &value.b.transposition, &descriptor_[2],
                      &descriptor_[3], &k, &value.alpha, a.local_.data(), &one, &one,
                      a.descriptor(), b.local_.data(), &one, &one, b.descriptor(), &value.beta,
                      local_.data(), &one, &one, descriptor());
  panel_depth = usual_panel_depth;
}

template <class T> void matrix<T>::copy_entries(const matrix& source) {
  // p?gemr2d takes a buffer for all that a rank has of a matrix, whatever part of it is moved. So
  // each part is described as a matrix of its own.
  constexpr int most = most_buffer_bytes / 8 / sizeof(T);
  const auto length_from = [&](int first, std::size_t side, int longest) {
    int length = std::min(longest, descriptor_.at(2 + side) - first);
    for (const matrix* each : {&source, static_cast<const matrix*>(this)})
      if (const int block = each->descriptor_.at(block_field + side); block > longest)
        length = std::min(length, block - first % block);
    return length;
  };
  const int height = std::clamp(descriptor_[2], 1, most);
  for (int left = 0, columns = 0; left < descriptor_[3]; left += columns) {
    columns = length_from(left, 1, most / height);
    for (int top = 0, rows = 0; top < descriptor_[2]; top += rows) {
      rows = length_from(top, 0, height);
      const submatrix from = part_of(grid_, source.descriptor_, {top, left}, {rows, columns});
      const submatrix to = part_of(grid_, descriptor_, {top, left}, {rows, columns});
      routine<pgemr2d<T>>()(&rows, &columns,
                            source.local_.data() + std::min(from.offset, source.local_.size() - 1),
                            from.first.data(), &from.first[1], from.descriptor.data(),
                            local_.data() + std::min(to.offset, local_.size() - 1), to.first.data(),
                            &to.first[1], to.descriptor.data(), &descriptor_[context_field]);
    }
  }
}

template <class T> void matrix<T>::take(const matrix& source) {
  matrix result(grid_, source.size1(), source.size2(),
                static_cast<std::size_t>(descriptor_[block_field]));
  result.copy_entries(source);
  *this = std::move(result);
}

template <class T>
matrix<T> matrix<T>::on_one_rank(std::size_t rows, std::size_t columns, int root) const {
  std::array<int, 2> sum{};
  if (grid_.rank() == root)
    sum = {static_cast<int>(std::min(rows, size_limit)),
           static_cast<int>(std::min(columns, size_limit))};
  Cigsum2d(grid_.context(), "All", " ", 2, 1, sum.data(), 2, -1, -1);
  const std::array size{static_cast<std::size_t>(sum[0]), static_cast<std::size_t>(sum[1])};
  return {
      grid_, size, {std::max<std::size_t>(size[0], 1), std::max<std::size_t>(size[1], 1)}, root};
}

template <class T> tilia::matrix<T, column_major> matrix<T>::gather(int root) const {
  matrix gathered = on_one_rank(size1(), size2(), root);
  gathered.copy_entries(*this);
  if (grid_.rank() != root)
    return {};
  return gathered.local();
}

template class matrix<float>;
template class matrix<double>;
template class matrix<std::complex<float>>;
template class matrix<std::complex<double>>;

} // namespace tilia::mpi

extern "C" int pilaenv_(const int* /*context*/, const char* /*precision*/) {
  return tilia::mpi::panel_depth;
}
