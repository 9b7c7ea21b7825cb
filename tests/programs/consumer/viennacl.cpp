// A ViennaCL program, which must find Tilia's headers even where ViennaCL is installed.
#include <viennacl/linalg/prod.hpp>

int main() {
  const viennacl::matrix<float> a = viennacl::scalar_matrix<float>(2, 2, 3);
  const tilia::matrix<float> c = viennacl::linalg::prod(a, a);
  return c(1, 1) == 18 ? 0 : 1;
}
