// A user's program, built against an installed Tilia.
#include <tilia/tilia.hpp>

int main() {
  tilia::matrix<float> a(200, 200);
  a(1, 2) = a(2, 3) = 3;
  const tilia::matrix<float> c = prod(a, a);
  return c(1, 3) == 9 ? 0 : 1;
}
