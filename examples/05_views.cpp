// Views name a part of a matrix, copy nothing, and can be assigned to.
#include <tilia/tilia.hpp>

#include <iostream>

int main() try {
  tilia::matrix<int> a(4, 4);
  row(a, 0) = tilia::vector<int>{1, 2, 3, 4};
  diag(a) += tilia::scalar_vector<int>(4, 10);

  // A range is [start, stop). A slice is (start, stride, size), and may run backwards.
  subrange(a, 2, 4, 0, 2) = trans(subrange(a, 0, 2, 2, 4));
  column(a, 3) = project(column(a, 3), tilia::slice(3, -1, 4)); // overlap is always handled
  std::cout << "A = " << a << '\n';

  // A view of a formula computes only its own entries.
  std::cout << "row 1 of A times A = " << row(prod(a, a), 1) << '\n';

  // A mistake is an exception, and changes nothing.
  try {
    subrange(a, 0, 3, 0, 3) = tilia::identity_matrix<int>(2);
  } catch (const tilia::shape_error& mistake) {
    std::cout << "refused: " << mistake.what() << '\n';
  }

  const tilia::matrix<int> expected{{11, 2, 3, 10}, {0, 10, 0, 0}, {3, 0, 10, 0}, {4, 0, 0, 4}};
  return norm_inf(a - expected) == 0 ? 0 : 1;
} catch (const std::exception& failure) {
  std::cerr << failure.what() << '\n';
  return 1;
}
