// Each case must fail to compile, with the message in its comment. With no case, this compiles.
#include <tilia/tilia.hpp>

void misuse(tilia::matrix<float>& a, const tilia::matrix<float>& fixed) {
  a = fixed;
#if CASE == 1 // write prod
  a = a * a;
#elif CASE == 2 // a view of something const
  subrange(fixed, 0, 1, 0, 1) = a;
#elif CASE == 3 // an element is an integer
  tilia::matrix<bool> flags(1, 1);
#elif CASE == 4 // is no number
  auto kept = a(0, 0);
  float number = kept;
#elif CASE == 5 // needs a complex destination
  a = tilia::matrix<std::complex<float>>(1, 1);
#endif
}
