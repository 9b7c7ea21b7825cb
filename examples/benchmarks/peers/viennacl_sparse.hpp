// A job's matrix in any of ViennaCL's formats.
#pragma once

#include "sparse_peer.hpp"
#include "viennacl_matrix.hpp"

#include <viennacl/compressed_matrix.hpp>
#include <viennacl/hyb_matrix.hpp>
#include <viennacl/sliced_ell_matrix.hpp>

namespace benchmarks {

/// CSR arrays with the iterators of uBLAS, which `viennacl::copy` reads. One class serves for both.
template <class T> struct csr_reader {
  using size_type = std::size_t;

  struct iterator {
    const sparse_job<T>* job;
    std::size_t row;
    std::size_t place;
    bool is_in_row;

    iterator at_start_of(std::size_t next) const {
      return {job, row, static_cast<std::size_t>(job->row_starts[next]), true};
    }
    iterator begin() const { return at_start_of(row); }
    iterator end() const { return at_start_of(row + 1); }
    void operator++() { ++(is_in_row ? place : row); }
    bool operator==(const iterator&) const = default;
    std::size_t index1() const { return row; }
    std::size_t index2() const { return static_cast<std::size_t>(job->columns[place]); }
    T operator*() const { return job->values[place]; }
  };
  using const_iterator1 = iterator;
  using const_iterator2 = iterator;

  std::size_t size1() const { return static_cast<std::size_t>(job->order()); }
  std::size_t size2() const { return size1(); }
  iterator begin1() const { return {job, 0, 0, false}; }
  iterator end1() const { return {job, size1(), 0, false}; }

  const sparse_job<T>* job;
};

template <class Format, class T> std::shared_ptr<Format> viennacl_sparse(const sparse_job<T>& job) {
  set_up_viennacl();
  auto made = std::make_shared<Format>();
  viennacl::copy(csr_reader<T>{&job}, *made);
  return made;
}

} // namespace benchmarks
