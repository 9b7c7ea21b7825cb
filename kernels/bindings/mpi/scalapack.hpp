// What is used of BLACS and ScaLAPACK, which come with no header.
#pragma once

#include <mpi.h>

#include <complex>
#include <tuple>

namespace tilia::mpi {

template <class T>
using pgemm = void(const char* transa, const char* transb, const int* m, const int* n, const int* k,
                   const T* alpha, const T* a, const int* ia, const int* ja, const int* desca,
                   const T* b, const int* ib, const int* jb, const int* descb, const T* beta, T* c,
                   const int* ic, const int* jc, const int* descc);

template <class T>
using pgemr2d = void(const int* m, const int* n, const T* a, const int* ia, const int* ja,
                     const int* desca, T* b, const int* ib, const int* jb, const int* descb,
                     const int* context);

extern "C" {
int Csys2blacs_handle(MPI_Comm ranks);
void Cfree_blacs_system_handle(int handle);
void Cblacs_gridinit(int* context, const char* order, int rows, int columns);
void Cblacs_gridexit(int context);
void Cigsum2d(int context, const char* scope, const char* topology, int m, int n, int* a, int lda,
              int row, int column);
int numroc_(const int* n, const int* block, const int* place, const int* first_place,
            const int* places);
int indxl2g_(const int* local, const int* block, const int* place, const int* first_place,
             const int* places);

pgemm<float> psgemm_;
pgemm<double> pdgemm_;
pgemm<std::complex<float>> pcgemm_;
pgemm<std::complex<double>> pzgemm_;
pgemr2d<float> psgemr2d_;
pgemr2d<double> pdgemr2d_;
pgemr2d<std::complex<float>> pcgemr2d_;
pgemr2d<std::complex<double>> pzgemr2d_;
}

/// One of those eight, by its type.
template <class Routine> Routine* routine() {
  return std::get<Routine*>(std::make_tuple(psgemm_, pdgemm_, pcgemm_, pzgemm_, psgemr2d_,
                                            pdgemr2d_, pcgemr2d_, pzgemr2d_));
}

} // namespace tilia::mpi
