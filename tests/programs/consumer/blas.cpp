// A BLAS program, which knows nothing of Tilia.
extern "C" void cblas_sgemm(int layout, int transa, int transb, int m, int n, int k, float alpha,
                            const float* a, int lda, const float* b, int ldb, float beta, float* c,
                            int ldc);

int main() {
  const float a = 3;
  float c = 0;
  cblas_sgemm(101, 111, 111, 1, 1, 1, 1, &a, 1, &a, 1, 0, &c, 1);
  return c == 9 ? 0 : 1;
}
