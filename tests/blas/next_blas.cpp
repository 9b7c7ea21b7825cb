// A BLAS that computes nothing, and marks the first entry of C.
extern "C" double mark_of_next_blas() { return -42; }

extern "C" void dgemm_(const char* /*transa*/, const char* /*transb*/, const int* /*m*/,
                       const int* /*n*/, const int* /*k*/, const double* /*alpha*/,
                       const double* /*a*/, const int* /*lda*/, const double* /*b*/,
                       const int* /*ldb*/, const double* /*beta*/, double* c, const int* /*ldc*/) {
  *c = mark_of_next_blas();
}
