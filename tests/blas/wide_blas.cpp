// A BLAS with 64-bit integers, which marks the first entry of C with the rows that it was given.
#include <cstdint>

using size = std::int64_t;

extern "C" size idamax_(const size* count, const double* /*numbers*/, const size* /*stride*/) {
  return *count > 0 ? *count : 0;
}

extern "C" void dgemm_(const char* /*transa*/, const char* /*transb*/, const size* m,
                       const size* /*n*/, const size* /*k*/, const double* /*alpha*/,
                       const double* /*a*/, const size* /*lda*/, const double* /*b*/,
                       const size* /*ldb*/, const double* /*beta*/, double* c,
                       const size* /*ldc*/) {
  *c = -static_cast<double>(*m);
}
